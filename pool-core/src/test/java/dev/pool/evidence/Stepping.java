package dev.pool.evidence;

import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.stream.Stream;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Runs a test on a private copy of the engine, which calls {@link Schedule#step} before all that
 * another thread can notice: a volatile access, a lock, or a call that may hide one. The copy
 * starts its threads through {@link Schedule#start}.
 */
final class Stepping extends OnACopy {
  private static final ClassLoader COPIES = copies(StepInserter::new);

  Stepping() {
    super(COPIES);
  }

  private static final class StepInserter extends MethodVisitor {
    StepInserter(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitInsn(int opcode) {
      stepIf(opcode == Opcodes.MONITORENTER);
      super.visitInsn(opcode);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      stepIf(hasModifier(owner, name, Modifier.VOLATILE));
      super.visitFieldInsn(opcode, owner, name, descriptor);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      String call = owner + "." + name;
      stepIf(
          isInterface
              || call.matches("java/util/concurrent/(atomic|locks|Concurrent)[^<]*")
              || call.matches("java/lang/(invoke/VarHandle.*|Thread.(interrupt.*|start))")
              || hasModifier(owner, name, Modifier.SYNCHRONIZED));
      if (call.equals("java/lang/Thread.start")) {
        callSchedule("start", "(Ljava/lang/Thread;)V");
      } else {
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
      }
    }

    private void stepIf(boolean shared) {
      if (shared) {
        callSchedule("step", "()V");
      }
    }

    private void callSchedule(String name, String descriptor) {
      String schedule = Type.getInternalName(Schedule.class);
      super.visitMethodInsn(Opcodes.INVOKESTATIC, schedule, name, descriptor, false);
    }

    private static boolean hasModifier(String owner, String name, int modifier) {
      if (!owner.startsWith("dev/pool/")) {
        return false;
      }
      Class<?> type = original(owner);
      return Stream.<Member[]>of(type.getDeclaredFields(), type.getDeclaredMethods())
          .flatMap(Arrays::stream)
          .anyMatch(found -> found.getName().equals(name) && (found.getModifiers() & modifier) > 0);
    }
  }
}

package dev.pool.evidence;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.ReflectionSupport;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Runs a test on a private copy of the engine, which calls {@link Schedule#step} before all that
 * another thread can notice: a volatile access, a lock, or a call that may hide one. The copy
 * starts its threads through {@link Schedule#start}.
 */
final class Stepping implements InvocationInterceptor {
  private static final ClassLoader ORIGINALS = Stepping.class.getClassLoader();
  private static final ClassLoader COPIES = new CopyingLoader();

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation, ReflectiveInvocationContext<Method> test, ExtensionContext junit)
      throws ReflectiveOperationException {
    invocation.skip();
    Class<?> copy = COPIES.loadClass(test.getTargetClass().getName());
    Method method = copy.getDeclaredMethod(test.getExecutable().getName());
    ReflectionSupport.invokeMethod(method, ReflectionSupport.newInstance(copy));
  }

  private static final class CopyingLoader extends ClassLoader {
    CopyingLoader() {
      super(ORIGINALS);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      if (!name.startsWith("dev.pool.")) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : copy(name);
    }

    private Class<?> copy(String name) {
      ClassWriter writer = new ClassWriter(0);
      try {
        new ClassReader(name)
            .accept(name.startsWith("dev.pool.internal.") ? withSteps(writer) : writer, 0);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      byte[] code = writer.toByteArray();
      return defineClass(name, code, 0, code.length);
    }
  }

  private static ClassVisitor withSteps(ClassVisitor next) {
    return new ClassVisitor(Opcodes.ASM9, next) {
      @Override
      public MethodVisitor visitMethod(
          int access, String name, String descriptor, String signature, String[] exceptions) {
        MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
        return name.equals("<clinit>") ? method : new StepInserter(method);
      }
    };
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
      Class<?> type =
          ReflectionSupport.tryToLoadClass(owner.replace('/', '.'), ORIGINALS)
              .getOrThrow(IllegalStateException::new);
      return Stream.<Member[]>of(type.getDeclaredFields(), type.getDeclaredMethods())
          .flatMap(Arrays::stream)
          .anyMatch(found -> found.getName().equals(name) && (found.getModifiers() & modifier) > 0);
    }
  }
}

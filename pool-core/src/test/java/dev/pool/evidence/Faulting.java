package dev.pool.evidence;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Runs a test on a copy of the pool that asks {@link Faults} before each allocation and each call.
 * A call into the JDK counts as an allocation unless it is known to make none.
 */
final class Faulting extends OnACopy {
  private static final ClassLoader COPIES = copies(FaultInserter::new);

  private static final Pattern NEEDS_NO_MEMORY =
      Pattern.compile(
          String.join(
              "|",
              ".*\\.<init>",
              "lang.(Math|Long|Integer)\\.(?!valueOf|toString).*",
              "lang.Boolean.*",
              "lang.(Object\\.(getClass|notify.*)|System.nanoTime|Enum.ordinal|String.equals)",
              "lang.(Runnable.run|ThreadLocal.remove|ref.Cleaner.Cleanable.clean)",
              "lang.Thread\\.(currentThread|interrupt.*|isInterrupted|onSpinWait|yield|get(Id|State))",
              "lang.Thread\\.[gs]et(Name|Priority|ContextClassLoader|.*ExceptionHandler)",
              "lang.(Thread.UncaughtExceptionHandler|invoke.VarHandle).*",
              "time.Duration.get.*",
              "util.(Objects\\.require.*|function\\..*|BitSet\\.(clear|length))",
              "util.(List\\.(get|set|size|isEmpty|clear)|(Map|IdentityHashMap|Set)\\.(size|get|remove))",
              "util.(Tree|Abstract)Map\\.(get|remove|isEmpty|firstKey|lastKey|higherKey)",
              "util.concurrent.atomic.Atomic(Long|Integer|.*FieldUpdater)\\..*",
              "util.concurrent.(locks.LockSupport.*|TimeUnit\\.(convert|to.*))",
              "util.concurrent.(Callable.call|CountDownLatch.countDown)",
              "util.concurrent.BlockingQueue\\.(size|isEmpty|remove|remainingCapacity)",
              "util.concurrent.(Completable)?Future\\.(is.*|getNumberOfDependents)"));

  /** These grow their table after they have taken the entry. */
  private static final Pattern FAILS_LATE = Pattern.compile("util.Map.put(IfAbsent)?");

  Faulting() {
    super(COPIES);
  }

  private static final class FaultInserter extends MethodVisitor {
    FaultInserter(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
      super.visitTypeInsn(opcode, type); // First, since stack frames name a NEW by its offset.
      if (opcode == Opcodes.NEW || opcode == Opcodes.ANEWARRAY) {
        ask("allocation");
      }
    }

    @Override
    public void visitLdcInsn(Object constant) {
      if (constant instanceof String) {
        ask("allocation"); // On its first use.
      }
      super.visitLdcInsn(constant);
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... arguments) {
      ask("allocation");
      super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      if (owner.endsWith("/Headroom")) {
        ask("headroom");
        return;
      }
      String home = owner.startsWith("[") ? "java.lang.Object" : homeOf(original(owner), name);
      String call = home.replaceFirst("^java.", "") + "." + name;
      boolean allocates =
          home.startsWith("java.")
              ? !NEEDS_NO_MEMORY.matcher(call).matches()
              : name.equals("values");
      ask(allocates ? "allocation" : "call");
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
      if (FAILS_LATE.matcher(call).matches()) {
        ask("allocation");
      }
    }

    /** Finds the JDK class from which one of ours inherits a method. */
    private static String homeOf(Class<?> owner, String name) {
      for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
        boolean declares =
            Arrays.stream(type.getDeclaredMethods()).map(Method::getName).anyMatch(name::equals);
        if (declares) {
          return type.getName();
        }
      }
      return owner.getName();
    }

    private void ask(String what) {
      super.visitMethodInsn(
          Opcodes.INVOKESTATIC, Type.getInternalName(Faults.class), what, "()V", false);
    }
  }
}

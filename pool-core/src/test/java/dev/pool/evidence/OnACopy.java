package dev.pool.evidence;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.ReflectionSupport;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Runs a test on a private copy of the pool, whose methods have been rewritten. */
abstract class OnACopy implements InvocationInterceptor {
  private static final ClassLoader ORIGINALS = OnACopy.class.getClassLoader();

  private final ClassLoader copies;

  OnACopy(ClassLoader copies) {
    this.copies = copies;
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation, ReflectiveInvocationContext<Method> test, ExtensionContext junit)
      throws ReflectiveOperationException {
    invocation.skip();
    Class<?> copy = copies.loadClass(test.getTargetClass().getName());
    Method method = copy.getDeclaredMethod(test.getExecutable().getName());
    ReflectionSupport.invokeMethod(method, ReflectionSupport.newInstance(copy));
  }

  static Class<?> original(String internalName) {
    return ReflectionSupport.tryToLoadClass(internalName.replace('/', '.'), ORIGINALS)
        .getOrThrow(IllegalStateException::new);
  }

  static ClassLoader copies(UnaryOperator<MethodVisitor> rewrite) {
    return new ClassLoader(ORIGINALS) {
      @Override
      protected synchronized Class<?> loadClass(String name, boolean resolve)
          throws ClassNotFoundException {
        if (!name.startsWith("dev.pool.")) {
          return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
          return loaded;
        }
        byte[] code = read(name, name.startsWith("dev.pool.evidence.") ? same -> same : rewrite);
        return defineClass(name, code, 0, code.length);
      }
    };
  }

  private static byte[] read(String name, UnaryOperator<MethodVisitor> rewrite)
      throws ClassNotFoundException {
    ClassWriter writer = new ClassWriter(0);
    ClassVisitor rewriter =
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            MethodVisitor method =
                super.visitMethod(access, name, descriptor, signature, exceptions);
            return name.equals("<clinit>") ? method : rewrite.apply(method);
          }
        };
    try {
      new ClassReader(name).accept(rewriter, 0);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
    return writer.toByteArray();
  }
}

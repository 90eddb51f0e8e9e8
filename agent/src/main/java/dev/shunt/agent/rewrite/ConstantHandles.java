package dev.shunt.agent.rewrite;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Implements an interface by method handles. Each is a constant of a class made for the purpose, so
 * the JIT turns it into a plain call. That class lives only as long as its instance.
 */
public final class ConstantHandles {
  private static final String HANDLE = "java/lang/invoke/MethodHandle";
  private static final String HANDLE_TYPE = "L" + HANDLE + ";";
  private static final String LOOKUP_TYPE = "Ljava/lang/invoke/MethodHandles$Lookup;";
  private static final String OBJECT = "java/lang/Object";

  private ConstantHandles() {}

  /**
   * A method that has no handle fails when it is called.
   *
   * @param lookup from within the interface's package
   * @param handles each of exactly its method's type
   */
  public static <T> T implement(
      MethodHandles.Lookup lookup, Class<T> type, Map<Method, MethodHandle> handles)
      throws ReflectiveOperationException {
    String name = Type.getInternalName(type) + "Handles";
    ClassWriter out = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    out.visit(
        Opcodes.V17,
        Opcodes.ACC_FINAL,
        name,
        null,
        OBJECT,
        new String[] {Type.getInternalName(type)});
    MethodVisitor constructor = out.visitMethod(0, "<init>", "()V", null, null);
    constructor.visitVarInsn(Opcodes.ALOAD, 0);
    constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, OBJECT, "<init>", "()V", false);
    end(constructor, Type.VOID_TYPE);

    List<MethodHandle> constants = new ArrayList<>();
    MethodVisitor initialiser = out.visitMethod(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
    for (Map.Entry<Method, MethodHandle> entry : handles.entrySet()) {
      String field = entry.getKey().getName();
      out.visitField(Opcodes.ACC_STATIC | Opcodes.ACC_FINAL, field, HANDLE_TYPE, null, null);
      pushClassData(initialiser, constants.size());
      initialiser.visitFieldInsn(Opcodes.PUTSTATIC, name, field, HANDLE_TYPE);
      constants.add(entry.getValue());
      forward(out, name, entry.getKey());
    }
    end(initialiser, Type.VOID_TYPE);

    Class<?> made =
        lookup.defineHiddenClassWithClassData(out.toByteArray(), constants, true).lookupClass();
    Constructor<?> maker = made.getDeclaredConstructor();
    maker.setAccessible(true);
    return type.cast(maker.newInstance());
  }

  private static void pushClassData(MethodVisitor code, int index) {
    String handles = "java/lang/invoke/MethodHandles";
    code.visitMethodInsn(Opcodes.INVOKESTATIC, handles, "lookup", "()" + LOOKUP_TYPE, false);
    code.visitLdcInsn("_");
    code.visitLdcInsn(Type.getObjectType(HANDLE));
    code.visitLdcInsn(index);
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC,
        handles,
        "classDataAt",
        "(" + LOOKUP_TYPE + "Ljava/lang/String;Ljava/lang/Class;I)Ljava/lang/Object;",
        false);
    code.visitTypeInsn(Opcodes.CHECKCAST, HANDLE);
  }

  private static void forward(ClassWriter out, String owner, Method method) {
    String descriptor = Type.getMethodDescriptor(method);
    MethodVisitor code =
        out.visitMethod(Opcodes.ACC_PUBLIC, method.getName(), descriptor, null, null);
    code.visitFieldInsn(Opcodes.GETSTATIC, owner, method.getName(), HANDLE_TYPE);
    int slot = 1;
    for (Type argument : Type.getArgumentTypes(descriptor)) {
      code.visitVarInsn(argument.getOpcode(Opcodes.ILOAD), slot);
      slot += argument.getSize();
    }
    code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, HANDLE, "invokeExact", descriptor, false);
    end(code, Type.getReturnType(descriptor));
  }

  private static void end(MethodVisitor code, Type result) {
    code.visitInsn(result.getOpcode(Opcodes.IRETURN));
    code.visitMaxs(0, 0);
  }
}

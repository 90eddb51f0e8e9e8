package dev.shunt.agent.rewrite;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * Applies hooks to one class file. A method that no hook can touch is copied without being read.
 */
final class ClassRewriter extends ClassVisitor {
  /** The labels of the hooks that matched. */
  final List<String> matched = new ArrayList<>();

  final List<String> nativeMethods = new ArrayList<>();

  private final ClassFile original;
  private final ClassWriter writer;
  private final String bridge;
  private final List<Hook> hooks;
  private final Set<String> redirectedNames = new HashSet<>();
  private final Set<String> begunNames = new HashSet<>();
  private final boolean[] callers;
  private int methods;

  ClassRewriter(ClassFile original, String bridge, List<Hook> hooks) {
    super(Opcodes.ASM9);
    this.original = original;
    this.writer = new ClassWriter(original.reader, 0);
    this.cv = writer;
    this.bridge = bridge;
    this.hooks = hooks;
    for (Hook hook : hooks) {
      (hook.isRedirect() ? redirectedNames : begunNames).add(hook.method);
    }
    this.callers = original.methodsThatMayCall(redirectedNames);
  }

  /** Returns the new class file. Call it once. */
  byte[] rewrite() {
    original.reader.accept(this, 0);
    return writer.toByteArray();
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    super.visit(original.version, access, name, signature, parent, interfaces);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor copy = super.visitMethod(access, name, descriptor, signature, exceptions);
    if ((access & Opcodes.ACC_NATIVE) != 0) {
      nativeMethods.add(name);
    }
    Hook prologue = null;
    for (Hook hook : begunNames.contains(name) ? hooks : List.<Hook>of()) {
      if (hook.begins(name, descriptor, (access & Opcodes.ACC_STATIC) != 0)) {
        prologue = hook;
      }
    }
    boolean mayCall = callers[methods++];
    return prologue == null && !mayCall ? copy : new MethodRewriter(copy, prologue, descriptor);
  }

  private final class MethodRewriter extends MethodVisitor {
    private final @Nullable Hook prologue;
    private final String descriptor;
    private int prologueStack;

    MethodRewriter(MethodVisitor copy, @Nullable Hook prologue, String descriptor) {
      super(Opcodes.ASM9, copy);
      this.prologue = prologue;
      this.descriptor = descriptor;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      if (prologue != null) {
        begin(prologue);
      }
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String called, boolean isInterface) {
      if (redirectedNames.contains(name)) {
        for (Hook hook : hooks) {
          if (hook.redirects(owner, name, called)
              && (opcode == Opcodes.INVOKESTATIC) == (hook.kind == Hook.Kind.REDIRECT)) {
            callBridge(hook);
            return;
          }
        }
      }
      super.visitMethodInsn(opcode, owner, name, called, isInterface);
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode >= Opcodes.IRETURN
          && opcode <= Opcodes.RETURN
          && prologue != null
          && prologue.kind == Hook.Kind.AROUND) {
        String result = Type.getReturnType(descriptor).getDescriptor();
        mv.visitMethodInsn(
            Opcodes.INVOKESTATIC,
            bridge,
            "returned",
            "(" + (opcode == Opcodes.RETURN ? "" : result) + ")" + result,
            false);
      }
      super.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(Math.max(stack, prologueStack), locals);
    }

    private void begin(Hook hook) {
      Label ownCode = new Label();
      boolean diverts = hook.kind == Hook.Kind.DIVERT;
      if (diverts) {
        mv.visitVarInsn(Opcodes.ALOAD, 0);
        mv.visitMethodInsn(
            Opcodes.INVOKESTATIC, bridge, "isHooked", "(Lsun/nio/ch/NativeDispatcher;)Z", false);
        mv.visitJumpInsn(Opcodes.IFEQ, ownCode);
      }
      int slot = diverts ? 1 : 0;
      for (Type passed : Type.getArgumentTypes(hook.bridgeDescriptor)) {
        mv.visitVarInsn(passed.getOpcode(Opcodes.ILOAD), slot);
        slot += passed.getSize();
      }
      prologueStack = slot;
      callBridge(hook);
      if (diverts || hook.kind == Hook.Kind.PREEMPT) {
        Type result = Type.getReturnType(descriptor);
        if (!diverts) {
          mv.visitJumpInsn(Opcodes.IFEQ, ownCode);
          pushNeutral(result);
        }
        mv.visitInsn(result.getOpcode(Opcodes.IRETURN));
        mv.visitLabel(ownCode);
        mv.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
        // The method's first instruction may have a frame of its own.
        mv.visitInsn(Opcodes.NOP);
      }
    }

    private void pushNeutral(Type result) {
      if (result.getSort() == Type.OBJECT) {
        mv.visitVarInsn(Opcodes.ALOAD, 0);
      } else if (result.getSort() != Type.VOID) {
        mv.visitInsn(Opcodes.ICONST_0);
      }
    }

    private void callBridge(Hook hook) {
      mv.visitMethodInsn(
          Opcodes.INVOKESTATIC, bridge, hook.bridgeMethod, hook.bridgeDescriptor, false);
      matched.add(hook.label());
    }
  }
}

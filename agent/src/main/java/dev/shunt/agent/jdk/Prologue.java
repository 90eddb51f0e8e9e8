package dev.shunt.agent.jdk;

import static dev.shunt.agent.jdk.Bytes.u2At;
import static dev.shunt.agent.jdk.Bytes.u4At;

/** Puts a hook's call at the start of a method, and moves all that refers to the code after it. */
final class Prologue {
  /** The most that a hook's call pushes: a descriptor, an address and a length. */
  private static final int HOOK_STACK = 4;

  /** Every prologue is this long. A multiple of four keeps the padding of switches right. */
  private static final int LENGTH = 28;

  private static final int NOP = 0x00;
  private static final int ICONST_0 = 0x03;
  private static final int ILOAD = 0x15;
  private static final int ALOAD_0 = 0x2a;
  private static final int IFEQ = 0x99;
  private static final int IRETURN = 0xac;

  /** The types in the order of their load and return instructions. */
  private static final String TYPES = "IJFDLV";

  // Kinds of stack map frame, and of the types in one (JVMS 4.7.4).
  private static final int SAME_ONE_ITEM = 64;
  private static final int SAME_ONE_ITEM_EXTENDED = 247;
  private static final int SAME_EXTENDED = 251;
  private static final int FULL = 255;
  private static final int OBJECT = 7;
  private static final int UNINITIALIZED = 8;

  private final byte[] file;
  private final ConstantPool pool;
  private final String bridge;
  private final Hook hook;

  Prologue(byte[] file, ConstantPool pool, String bridge, Hook hook) {
    this.file = file;
    this.pool = pool;
    this.bridge = bridge;
    this.hook = hook;
  }

  /**
   * Returns the new contents of the {@code Code} attribute whose old ones begin at {@code start}.
   */
  Bytes insertInto(int start) {
    int codeLength = u4At(file, start + 4);
    int handlers = start + 8 + codeLength;
    int attributes = handlers + 2 + 8 * u2At(file, handlers);
    for (int handler = handlers + 2; handler < attributes; handler += 8) {
      move(handler);
      move(handler + 2);
      move(handler + 4);
    }
    Bytes out = new Bytes(2 * (attributes - start));
    out.u2(Math.max(HOOK_STACK, u2At(file, start))).u2(u2At(file, start + 2));
    out.u4(LENGTH + codeLength).copy(instructions()).copy(file, start + 8, attributes);
    return writeAttributes(out, attributes);
  }

  private Bytes instructions() {
    Bytes code = new Bytes(LENGTH).u1(hook.kind == Hook.Kind.ANNOUNCE ? NOP : ALOAD_0);
    char result = hook.descriptor.charAt(hook.descriptor.indexOf(')') + 1);
    if (hook.kind == Hook.Kind.DIVERT) {
      call(code, "isHooked", "(Lsun/nio/ch/NativeDispatcher;)Z");
      leaveIfFalse(code);
    }
    String passed = parametersOf(hook.bridgeDescriptor);
    int slot = 1;
    for (int i = hook.kind == Hook.Kind.DIVERT ? 0 : 1; i < passed.length(); i++) {
      char type = passed.charAt(i);
      code.u1(ILOAD + positionOf(type)).u1(slot);
      slot += type == 'J' || type == 'D' ? 2 : 1;
    }
    call(code, hook.bridgeMethod, hook.bridgeDescriptor);
    if (hook.kind == Hook.Kind.PREEMPT) {
      leaveIfFalse(code);
      code.u1(result == 'L' ? ALOAD_0 : ICONST_0);
    }
    boolean returns = hook.kind == Hook.Kind.DIVERT || hook.kind == Hook.Kind.PREEMPT;
    // The padding comes before the return, as code after it would need a frame of its own.
    while (code.length() < LENGTH - 2) {
      code.u1(NOP);
    }
    return code.u1(returns ? IRETURN + positionOf(result) : NOP).u1(NOP);
  }

  private void call(Bytes code, String name, String descriptor) {
    code.u1(ClassRewriter.INVOKESTATIC).u2(pool.addMethod(bridge, name, descriptor));
  }

  /** Jumps to the prologue's last instruction. */
  private static void leaveIfFalse(Bytes code) {
    int distance = LENGTH - 1 - code.length();
    code.u1(IFEQ).u2(distance);
  }

  /** A letter for each. No hook passes an array. */
  private static String parametersOf(String descriptor) {
    StringBuilder letters = new StringBuilder();
    int at = 1;
    while (descriptor.charAt(at) != ')') {
      letters.append(descriptor.charAt(at));
      at = 1 + (descriptor.charAt(at) == 'L' ? descriptor.indexOf(';', at) : at);
    }
    return letters.toString();
  }

  /** Booleans and the like count as ints. */
  private static int positionOf(char type) {
    return Math.max(0, TYPES.indexOf(type));
  }

  /** Drops those whose form is not known; the JVM needs none of them. */
  private Bytes writeAttributes(Bytes out, int start) {
    Bytes kept = new Bytes(256);
    int keptCount = 0;
    int frameCount = 0;
    int frames = 0;
    int framesEnd = 0;
    int at = start + 2;
    for (int left = u2At(file, start); left > 0; left--) {
      String name = pool.text(u2At(file, at));
      int end = at + 6 + u4At(file, at + 2);
      boolean lines = name.equals("LineNumberTable");
      if (name.equals("StackMapTable")) {
        frameCount = u2At(file, at + 6);
        frames = at + 8;
        framesEnd = end;
        moveFrames(frames, framesEnd);
      } else if (lines || name.startsWith("LocalVariable")) {
        for (int entry = at + 8; entry < end; entry += lines ? 4 : 10) {
          move(entry);
        }
        kept.copy(file, at, end);
        keptCount++;
      }
      at = end;
    }
    // Frames give distances, so one at the prologue's last byte leaves the old ones as they are.
    out.u2(keptCount + 1).copy(kept).u2(pool.addText("StackMapTable")).u4(3 + framesEnd - frames);
    return out.u2(frameCount + 1).u1(LENGTH - 1).copy(file, frames, framesEnd);
  }

  private void moveFrames(int start, int end) {
    int at = start;
    while (at < end) {
      int kind = file[at] & 0xff;
      at += kind < SAME_ONE_ITEM_EXTENDED ? 1 : 3;
      if (kind == FULL) {
        at = moveTypes(at + 2, u2At(file, at));
        at = moveTypes(at + 2, u2At(file, at));
      } else if (kind > SAME_EXTENDED) {
        at = moveTypes(at, kind - SAME_EXTENDED);
      } else if (kind >= SAME_ONE_ITEM && kind <= SAME_ONE_ITEM_EXTENDED) {
        at = moveTypes(at, 1);
      }
    }
  }

  /** An object that is not yet constructed is known by the place of its {@code new}. */
  private int moveTypes(int start, int count) {
    int at = start;
    for (int left = count; left > 0; left--) {
      if (file[at] == UNINITIALIZED) {
        move(at + 1);
      }
      at += file[at] >= OBJECT ? 3 : 1;
    }
    return at;
  }

  private void move(int at) {
    Bytes.setU2(file, at, u2At(file, at) + LENGTH);
  }
}

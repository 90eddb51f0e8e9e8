package dev.shunt.agent.jdk;

import static dev.shunt.agent.jdk.Bytes.u2At;
import static dev.shunt.agent.jdk.Bytes.u4At;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Applies hooks to one class file. It patches the bytes where they lie: loading a bytecode library
 * and running it in the interpreter would cost each JVM more than all the rest of the agent.
 */
public final class ClassRewriter {
  static final int INVOKESTATIC = 0xb8;

  private static final int INVOKEVIRTUAL = 0xb6;
  private static final int INVOKEINTERFACE = 0xb9;
  private static final int IINC = 0x84;
  private static final int TABLESWITCH = 0xaa;
  private static final int LOOKUPSWITCH = 0xab;
  private static final int WIDE = 0xc4;
  private static final int ACC_STATIC = 8;
  private static final int ACC_NATIVE = 0x100;

  /**
   * The length of each instruction (JVMS 6.5) as a digit, sixteen opcodes a line; 0 if it varies.
   */
  private static final byte[] LENGTHS =
      ("1111111111111111"
              + "2323322222111111"
              + "1111111111111111"
              + "1111112222211111"
              + "1111111111111111"
              + "1111111111111111"
              + "1111111111111111"
              + "1111111111111111"
              + "1111311111111111"
              + "1111111113333333"
              + "3333333332001111"
              + "1133333335532311"
              + "3311043355")
          .getBytes(StandardCharsets.ISO_8859_1);

  /** The labels of the hooks that matched. */
  final List<String> matched = new ArrayList<>();

  final List<String> nativeMethods = new ArrayList<>();

  /** The original's constants. */
  final ConstantPool pool;

  private final byte[] file;
  private final String bridge;
  private final List<Hook> hooks;
  private final Set<String> redirectedOwners = new HashSet<>();

  /** What follows the constants, as far as {@link #copied} of the original. */
  private final Bytes body;

  private int copied;

  public ClassRewriter(byte[] original, String bridge, List<Hook> hooks) {
    this.file = original.clone();
    this.pool = new ConstantPool(file);
    this.bridge = bridge;
    this.hooks = hooks;
    this.body = new Bytes(file.length);
    this.copied = pool.end;
    for (Hook hook : hooks) {
      if (hook.isRedirect()) {
        redirectedOwners.add(hook.owner);
      }
    }
  }

  /** Returns the new class file. Call it once. */
  public byte[] rewrite() {
    int interfaces = pool.end + 6;
    int methods = visitMembers(interfaces + 2 + 2 * u2At(file, interfaces));
    visitMembers(methods);
    Bytes out = new Bytes(2 * file.length);
    pool.writeTo(out);
    return out.copy(body).copy(file, copied, file.length).toArray();
  }

  /** Fields and methods have one form, and only methods have code. Returns where they end. */
  private int visitMembers(int start) {
    int at = start + 2;
    for (int members = u2At(file, start); members > 0; members--) {
      int member = at;
      at += 8;
      if ((u2At(file, member) & ACC_NATIVE) != 0) {
        nativeMethods.add(pool.text(u2At(file, member + 2)));
      }
      for (int attributes = u2At(file, member + 6); attributes > 0; attributes--) {
        int end = at + 6 + u4At(file, at + 2);
        if (pool.text(u2At(file, at)).equals("Code")) {
          if (!redirectedOwners.isEmpty()) {
            redirectCalls(at + 14, u4At(file, at + 10));
          }
          addPrologue(member, at, end);
        }
        at = end;
      }
    }
    return at;
  }

  private void redirectCalls(int code, int length) {
    int at = code;
    while (at < code + length) {
      int opcode = file[at] & 0xff;
      if (opcode >= INVOKEVIRTUAL && opcode <= INVOKEINTERFACE) {
        redirectCall(at, opcode);
      }
      int fixedLength = LENGTHS[opcode] - '0';
      at = fixedLength > 0 ? at + fixedLength : endOfLongInstruction(opcode, code, at);
    }
  }

  private int endOfLongInstruction(int opcode, int code, int at) {
    int aligned = code + ((at - code + 4) & -4);
    return switch (opcode) {
      case TABLESWITCH ->
          aligned + 12 + 4 * (u4At(file, aligned + 8) - u4At(file, aligned + 4) + 1);
      case LOOKUPSWITCH -> aligned + 8 + 8 * u4At(file, aligned + 4);
      case WIDE -> at + ((file[at + 1] & 0xff) == IINC ? 6 : 4);
      default -> throw new IllegalArgumentException("unknown instruction " + opcode);
    };
  }

  /** The new call has the old one's length and operands, so nothing else in the method moves. */
  private void redirectCall(int at, int opcode) {
    int called = u2At(file, at + 1);
    String owner = pool.ownerOf(called);
    if (!redirectedOwners.contains(owner)) {
      return;
    }
    String name = pool.nameOf(called);
    String descriptor = pool.descriptorOf(called);
    for (Hook hook : hooks) {
      if (hook.redirects(owner, name, descriptor)
          && (opcode == INVOKESTATIC) == (hook.kind == Hook.Kind.REDIRECT)) {
        file[at] = (byte) INVOKESTATIC;
        Bytes.setU2(file, at + 1, pool.addMethod(bridge, hook.bridgeMethod, hook.bridgeDescriptor));
        if (opcode == INVOKEINTERFACE) {
          // Its two further bytes become instructions that do nothing.
          Bytes.setU2(file, at + 3, 0);
        }
        matched.add(hook.label());
        return;
      }
    }
  }

  private void addPrologue(int method, int attribute, int end) {
    boolean isStatic = (u2At(file, method) & ACC_STATIC) != 0;
    for (int i = 0; i < hooks.size(); i++) {
      Hook hook = hooks.get(i);
      if (!hook.isRedirect()
          && (!isStatic || hook.kind == Hook.Kind.ANNOUNCE)
          && hook.method.equals(pool.text(u2At(file, method + 2)))
          && hook.descriptor.equals(pool.text(u2At(file, method + 4)))) {
        Bytes code = new Prologue(file, pool, bridge, hook).insertInto(attribute + 6);
        body.copy(file, copied, attribute + 2).u4(code.length()).copy(code);
        copied = end;
        matched.add(hook.label());
        return;
      }
    }
  }
}

package dev.shunt.agent.rewrite;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.Opcodes;

/** A class file of any version. Only a construct that ASM does not know makes it unreadable. */
public final class ClassFile {
  /** A field or a method that the class refers to. */
  public record Member(String owner, String name, String descriptor) {}

  private static final int VERSION_OFFSET = 4;
  private static final int INTERFACES_OFFSET = 6;

  // The tags of the constants that are members lie between these (JVMS 4.4).
  private static final int FIELD = 9;
  private static final int INTERFACE_METHOD = 11;

  final ClassReader reader;
  final int version;

  private final byte[] bytes;
  private final char[] text;

  public ClassFile(byte[] original) {
    this.bytes = original.clone();
    ByteBuffer file = ByteBuffer.wrap(bytes);
    this.version = file.getInt(VERSION_OFFSET);
    // ASM refuses a JDK that is newer than itself, though the format seldom changes.
    this.reader = new ClassReader(file.putInt(VERSION_OFFSET, Opcodes.V17).array());
    this.text = new char[reader.getMaxStringLength()];
  }

  public List<Member> references() {
    List<Member> members = new ArrayList<>();
    for (int index = 1; index < reader.getItemCount(); index++) {
      if (isMember(index)) {
        members.add(
            new Member(
                reader.readClass(reader.getItem(index), text),
                reader.readUTF8(nameAndTypeOf(index), text),
                reader.readUTF8(nameAndTypeOf(index) + 2, text)));
      }
    }
    return members;
  }

  /**
   * For each method in turn, whether it may call one of these names; it errs only towards yes. If
   * ASM decoded every method, the JIT would spend most of a second on its decoder in each JVM.
   */
  boolean[] methodsThatMayCall(Set<String> names) {
    boolean[] sought = new boolean[reader.getItemCount()];
    for (int index = 1; !names.isEmpty() && index < sought.length; index++) {
      sought[index] =
          isMember(index) && names.contains(reader.readUTF8(nameAndTypeOf(index), text));
    }
    int interfaces = reader.header + INTERFACES_OFFSET;
    int at = interfaces + 2 + 2 * reader.readUnsignedShort(interfaces);
    int fields = reader.readUnsignedShort(at);
    for (at += 2; fields > 0; fields--) {
      at = endOfMember(at);
    }
    boolean[] callers = new boolean[reader.readUnsignedShort(at)];
    at += 2;
    for (int method = 0; !names.isEmpty() && method < callers.length; method++) {
      int end = endOfMember(at);
      callers[method] = looksLikeACall(at, end, sought);
      at = end;
    }
    return callers;
  }

  private boolean looksLikeACall(int start, int end, boolean[] sought) {
    for (int at = start; at != end - 2; at++) {
      if (bytes[at] >= (byte) Opcodes.INVOKEVIRTUAL
          && bytes[at] <= (byte) Opcodes.INVOKEINTERFACE) {
        int constant = reader.readUnsignedShort(at + 1);
        if (constant < sought.length && sought[constant]) {
          return true;
        }
      }
    }
    return false;
  }

  /** Of a field or a method, which have one form (JVMS 4.6). */
  private int endOfMember(int start) {
    int at = start + 8;
    for (int attributes = reader.readUnsignedShort(start + 6); attributes > 0; attributes--) {
      at += 6 + reader.readInt(at + 2);
    }
    return at;
  }

  private boolean isMember(int index) {
    int at = reader.getItem(index);
    return at != 0 && bytes[at - 1] >= FIELD && bytes[at - 1] <= INTERFACE_METHOD;
  }

  private int nameAndTypeOf(int member) {
    return reader.getItem(reader.readUnsignedShort(reader.getItem(member) + 2));
  }
}

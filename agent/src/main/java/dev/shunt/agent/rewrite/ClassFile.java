package dev.shunt.agent.rewrite;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.Opcodes;

/** A class file of any version. Only a construct that ASM does not know makes it unreadable. */
public final class ClassFile {
  /** A field or a method that the class refers to. */
  public record Member(String owner, String name, String descriptor) {}

  private static final int VERSION_OFFSET = 4;

  // The tags of the constants that are members lie between these (JVMS 4.4).
  private static final int FIELD = 9;
  private static final int INTERFACE_METHOD = 11;

  final ClassReader reader;
  final int version;

  public ClassFile(byte[] bytes) {
    ByteBuffer file = ByteBuffer.wrap(bytes.clone());
    this.version = file.getInt(VERSION_OFFSET);
    // ASM refuses a JDK that is newer than itself, though the format seldom changes.
    this.reader = new ClassReader(file.putInt(VERSION_OFFSET, Opcodes.V17).array());
  }

  public List<Member> references() {
    List<Member> members = new ArrayList<>();
    char[] text = new char[reader.getMaxStringLength()];
    for (int index = 1; index < reader.getItemCount(); index++) {
      int at = reader.getItem(index);
      int tag = at == 0 ? 0 : reader.readByte(at - 1);
      if (tag >= FIELD && tag <= INTERFACE_METHOD) {
        int nameAndType = reader.getItem(reader.readUnsignedShort(at + 2));
        members.add(
            new Member(
                reader.readClass(at, text),
                reader.readUTF8(nameAndType, text),
                reader.readUTF8(nameAndType + 2, text)));
      }
    }
    return members;
  }
}

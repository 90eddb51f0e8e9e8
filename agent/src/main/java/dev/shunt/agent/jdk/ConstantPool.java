package dev.shunt.agent.jdk;

import static dev.shunt.agent.jdk.Bytes.u2At;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A class file's constants (JVMS 4.4), and those that a rewrite adds after them. */
final class ConstantPool {
  private static final int COUNT_OFFSET = 8;

  private static final int UTF8 = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int CLASS = 7;
  private static final int FIELD = 9;
  private static final int METHOD = 10;
  private static final int INTERFACE_METHOD = 11;
  private static final int NAME_AND_TYPE = 12;

  /** The length of each kind of constant, by its tag; 0 for a tag that is not known. */
  private static final String LENGTHS = "030559933555500435533";

  /** Where the rest of the class file begins. */
  final int end;

  private final byte[] file;
  private final int[] offsets;
  private final @Nullable String[] texts;
  private final Bytes added = new Bytes(512);
  private int count;

  ConstantPool(byte[] file) {
    this.file = file;
    count = u2At(file, COUNT_OFFSET);
    offsets = new int[count];
    texts = new String[count];
    byte[] lengths = LENGTHS.getBytes(StandardCharsets.ISO_8859_1);
    int at = COUNT_OFFSET + 2;
    int index = 1;
    while (index < offsets.length) {
      int tag = file[at];
      if (lengths[tag] == '0') {
        throw new IllegalArgumentException("unknown constant " + tag);
      }
      offsets[index] = at;
      at +=
          lengths[tag]
              - '0'
              + (tag == UTF8 ? (file[at + 1] & 0xff) << 8 | (file[at + 2] & 0xff) : 0);
      index += tag == LONG || tag == DOUBLE ? 2 : 1;
    }
    end = at;
  }

  /** Right only for ASCII, as all that is looked for is. */
  String text(int index) {
    String text = texts[index];
    if (text == null) {
      int at = offsets[index];
      text = new String(file, at + 3, u2At(file, at + 1), StandardCharsets.ISO_8859_1);
      texts[index] = text;
    }
    return text;
  }

  /** The indexes of the fields and methods that the class refers to. */
  List<Integer> members() {
    List<Integer> members = new ArrayList<>();
    for (int index = 1; index < offsets.length; index++) {
      int tag = offsets[index] == 0 ? 0 : file[offsets[index]];
      if (tag >= FIELD && tag <= INTERFACE_METHOD) {
        members.add(index);
      }
    }
    return members;
  }

  String ownerOf(int method) {
    return text(field(field(method, 0), 0));
  }

  String nameOf(int method) {
    return text(field(field(method, 1), 0));
  }

  String descriptorOf(int method) {
    return text(field(field(method, 1), 1));
  }

  int addText(String ascii) {
    byte[] bytes = ascii.getBytes(StandardCharsets.ISO_8859_1);
    added.u1(UTF8).u2(bytes.length).copy(bytes, 0, bytes.length);
    return count++;
  }

  int addMethod(String owner, String name, String descriptor) {
    int ownerText = addText(owner);
    int nameText = addText(name);
    int descriptorText = addText(descriptor);
    added.u1(CLASS).u2(ownerText);
    added.u1(NAME_AND_TYPE).u2(nameText).u2(descriptorText);
    added.u1(METHOD).u2(count).u2(count + 1);
    count += 3;
    return count - 1;
  }

  /** Writes the class file up to {@link #end}. */
  void writeTo(Bytes out) {
    out.copy(file, 0, COUNT_OFFSET).u2(count).copy(file, COUNT_OFFSET + 2, end).copy(added);
  }

  private int field(int index, int number) {
    return u2At(file, offsets[index] + 1 + 2 * number);
  }
}

package dev.shunt.analysis.diff;

import dev.shunt.analysis.Trouble;
import dev.shunt.core.text.Text;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * Scratch space of any size behind a fixed cache. What does not fit goes to a temporary file that
 * only its owner can read, and that has no name once it is open.
 */
final class Spool implements Closeable {
  private static final int PAGE_BITS = 12;
  private static final int PAGE_SIZE = 1 << PAGE_BITS;
  private static final int SLOTS = 4093;

  private static final class Page {
    final ByteBuffer bytes = ByteBuffer.allocate(PAGE_SIZE);
    long number;
    boolean dirty;
  }

  private final @Nullable Page[] cache = new Page[SLOTS];
  private @Nullable FileChannel file;
  private long allocated;

  /** Returns the address of new space. Sizes are multiples of eight, so no long spans two pages. */
  long allocate(long size) {
    allocated += size;
    return allocated - size;
  }

  int get(long address) {
    return page(address).bytes.get(within(address)) & 0xFF;
  }

  long getLong(long address) {
    return page(address).bytes.getLong(within(address));
  }

  /** Stops at the end of a page, and returns how many bytes it took. */
  int put(long address, byte[] bytes, int from, int length) {
    int count = Math.min(length, PAGE_SIZE - within(address));
    Page page = page(address);
    page.bytes.put(within(address), bytes, from, count);
    page.dirty = true;
    return count;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }

  private static int within(long address) {
    return (int) address & (PAGE_SIZE - 1);
  }

  private Page page(long address) {
    long number = address >>> PAGE_BITS;
    int slot = (int) (number % SLOTS);
    Page page = cache[slot];
    if (page == null) {
      page = new Page();
      page.number = number;
      cache[slot] = page;
    } else if (page.number != number) {
      swap(page, number);
    }
    return page;
  }

  private void swap(Page page, long number) {
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile("shunt-diff", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      ByteBuffer bytes = page.bytes.duplicate();
      while (page.dirty && bytes.hasRemaining()) {
        file.write(bytes, (page.number << PAGE_BITS) + bytes.position());
      }
      bytes.clear();
      for (int count = 0; count >= 0 && bytes.hasRemaining(); ) {
        count = file.read(bytes, (number << PAGE_BITS) + bytes.position());
      }
      page.number = number;
      page.dirty = false;
    } catch (IOException failure) {
      throw new Trouble(
          "cannot use a scratch file in "
              + System.getProperty("java.io.tmpdir")
              + ": "
              + Text.causeOf(failure));
    }
  }
}

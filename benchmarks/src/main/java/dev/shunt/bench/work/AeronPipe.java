package dev.shunt.bench.work;

import io.aeron.Aeron;
import io.aeron.CommonContext;
import io.aeron.ExclusivePublication;
import io.aeron.Image;
import io.aeron.ImageFragmentAssembler;
import io.aeron.Publication;
import io.aeron.Subscription;
import io.aeron.driver.Configuration;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.BufferClaim;
import io.aeron.logbuffer.FragmentHandler;
import io.aeron.logbuffer.Header;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import org.agrona.DirectBuffer;
import org.agrona.SystemUtil;
import org.agrona.concurrent.SleepingMillisIdleStrategy;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Aeron IPC at its best: an exclusive publication, a claim for whatever fits one frame, and a
 * spinning poll of the image, whose messages are read where they lie.
 */
final class AeronPipe implements Pipe {
  private static final int REQUESTS = 1;
  private static final int REPLIES = 2;
  private static final int LARGEST_MTU = 65504;
  private static final int FRAGMENTS_PER_POLL = 256;

  private final Aeron aeron;
  private final Closeable afterClose;
  private final ExclusivePublication publication;
  private final Image image;
  private final FragmentHandler assembler;
  private final BufferClaim claim = new BufferClaim();
  private final UnsafeBuffer source = new UnsafeBuffer();

  /** Aeron's buffer that was last seen, and a view of it with a position of its own. */
  private @Nullable ByteBuffer viewed;

  private ByteBuffer view = ByteBuffer.allocateDirect(0);
  private Sink sink = bytes -> {};
  private @Nullable IOException failure;
  private boolean delivered;
  private boolean finished;

  private AeronPipe(Plan plan, int out, int in, Closeable afterClose) {
    this.afterClose = afterClose;
    aeron =
        Aeron.connect(
            new Aeron.Context().aeronDirectoryName(directory(plan)).preTouchMappedMemory(true));
    publication = aeron.addExclusivePublication(CommonContext.IPC_CHANNEL, out);
    Subscription subscription = aeron.addSubscription(CommonContext.IPC_CHANNEL, in);
    while (!publication.isConnected() || subscription.hasNoImages()) {
      LockSupport.parkNanos(1_000_000);
    }
    image = subscription.imageAtIndex(0);
    assembler = new ImageFragmentAssembler(this::deliver, 0, true);
  }

  /** The server holds the driver, whose one thread sleeps when idle and so takes neither core. */
  static Pipe accept(Plan plan) throws IOException {
    MediaDriver driver =
        MediaDriver.launch(
            new MediaDriver.Context()
                .aeronDirectoryName(directory(plan))
                .dirDeleteOnShutdown(true)
                .threadingMode(ThreadingMode.SHARED)
                .sharedIdleStrategy(new SleepingMillisIdleStrategy(1))
                .ipcTermBufferLength(termLength(plan.size()))
                .ipcMtuLength(LARGEST_MTU));
    Rendezvous.announce(plan, 0);
    return new AeronPipe(
        plan,
        REPLIES,
        REQUESTS,
        () -> {
          Rendezvous.awaitFile(clientClosed(plan));
          driver.close();
        });
  }

  static Pipe connect(Plan plan) {
    return new AeronPipe(plan, REQUESTS, REPLIES, () -> Files.createFile(clientClosed(plan)));
  }

  /**
   * A publisher may run half a term ahead while the driver sleeps. Short terms are enough for small
   * messages, and kinder to the cache. Aeron's own property overrides this.
   */
  private static int termLength(int size) {
    return SystemUtil.getSizeAsInt(
        Configuration.IPC_TERM_BUFFER_LENGTH_PROP_NAME, size <= 4096 ? 16 << 20 : 64 << 20);
  }

  private static String directory(Plan plan) {
    return plan.directory().resolve("aeron").toString();
  }

  private static Path clientClosed(Plan plan) {
    return plan.directory().resolve("client-closed");
  }

  @Override
  public void send(ByteBuffer message) throws IOException {
    int length = message.remaining();
    if (length <= publication.maxPayloadLength()) {
      while (mustRetry(publication.tryClaim(length, claim))) {}
      claim.buffer().putBytes(claim.offset(), message, message.position(), length);
      claim.commit();
    } else {
      source.wrap(message, message.position(), length);
      while (mustRetry(publication.offer(source))) {}
    }
  }

  private static boolean mustRetry(long result) throws IOException {
    if (result > 0) {
      return false;
    }
    if (result != Publication.BACK_PRESSURED && result != Publication.ADMIN_ACTION) {
      throw new IOException("Aeron's publication failed: " + Publication.errorString(result));
    }
    Thread.onSpinWait();
    return true;
  }

  @Override
  public boolean receive(int length, Sink sink) throws IOException {
    return poll(sink, 1);
  }

  @Override
  public boolean receiveSome(Sink sink) throws IOException {
    return poll(sink, FRAGMENTS_PER_POLL);
  }

  private boolean poll(Sink target, int fragments) throws IOException {
    if (sink != target) {
      sink = target;
    }
    delivered = false;
    while (!delivered) {
      if (image.poll(assembler, fragments) == 0) {
        Thread.onSpinWait();
      }
    }
    if (failure != null) {
      throw failure;
    }
    return !finished;
  }

  @SuppressWarnings("ReferenceEquality") // Buffers are equal when their bytes are.
  private void deliver(DirectBuffer buffer, int offset, int length, Header unused) {
    delivered = true;
    if (length == 0) {
      finished = true;
      return;
    }
    ByteBuffer memory = buffer.byteBuffer();
    if (memory != viewed) {
      viewed = memory;
      view = memory.duplicate();
    }
    int start = buffer.wrapAdjustment() + offset;
    try {
      sink.accept(view.limit(start + length).position(start));
    } catch (IOException e) {
      // Aeron would log it and carry on.
      failure = e;
    }
  }

  @Override
  public void finish() throws IOException {
    send(ByteBuffer.allocateDirect(0));
  }

  @Override
  public void close() throws IOException {
    try (afterClose) {
      aeron.close();
    }
  }
}

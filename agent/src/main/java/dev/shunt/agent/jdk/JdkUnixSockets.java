package dev.shunt.agent.jdk;

import dev.shunt.agent.system.DescriptorNumbers;
import dev.shunt.core.Kernel;
import dev.shunt.core.Registration;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.redirect.UnixSockets;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import sun.nio.ch.ShuntJdk;
import sun.nio.ch.ShuntUnix;

/** Makes those calls through the JDK's internals, none of which is touched before the first. */
public final class JdkUnixSockets implements UnixSockets {
  private final ShuntJdk jdk = new ShuntJdk();
  private final Kernel kernel;
  private volatile @Nullable ShuntUnix internals;

  public JdkUnixSockets(Kernel kernel) {
    this.kernel = kernel;
  }

  @Override
  public FileDescriptor connect(String path) throws IOException {
    FileDescriptor fd = null;
    boolean connected = false;
    try {
      fd = internals().open();
      jdk.configureBlocking(fd, false);
      connected = internals().connect(fd, Path.of(path)) > 0;
      if (!connected) {
        throw new IOException("it does not answer at once");
      }
      return fd;
    } catch (LinkageError | InternalError moved) {
      throw new IOException("this JDK's internals have moved: " + moved, moved);
    } catch (InvalidPathException | SecurityException unusable) {
      throw new IOException(unusable.getMessage(), unusable);
    } finally {
      if (fd != null && !connected) {
        close(fd);
      }
    }
  }

  @Override
  public TcpSocket replace(TcpSocket socket, FileDescriptor other) throws IOException {
    jdk.configureBlocking(other, socket.isBlocking());
    TcpSocket kept = kernel.duplicate(socket);
    try {
      replaceWithin(socket.registrations(), 0, DescriptorNumbers.of(other), socket.number);
    } catch (IOException failed) {
      close(kept.descriptor);
      throw failed;
    }
    return kept;
  }

  @Override
  public void close(FileDescriptor unix) throws IOException {
    jdk.close(unix);
  }

  private void replaceWithin(Registration[] registrations, int first, int other, int target)
      throws IOException {
    if (first == registrations.length) {
      internals().duplicateOnto(other, target);
      return;
    }
    registrations[first].surviveReplacement(
        new Registration.Replacement() {
          @Override
          public void run() throws IOException {
            replaceWithin(registrations, first + 1, other, target);
          }
        });
  }

  private ShuntUnix internals() throws IOException {
    ShuntUnix known = internals;
    if (known == null) {
      known = new ShuntUnix();
      internals = known;
    }
    return known;
  }
}

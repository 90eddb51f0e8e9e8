package dev.shunt.core.shm.pairing;

import dev.shunt.core.Host;
import dev.shunt.core.os.Proc;
import dev.shunt.core.shm.memory.Segment;
import dev.shunt.core.support.Log;
import dev.shunt.core.text.Text;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The files through which one user's or one group's agents find each other. Nothing is touched
 * until the process listens or connects. Removing a wrong name can cost a pairing, but never a
 * byte.
 */
public final class MeetingPlace {
  private static final String OFFER_PREFIX = "offer-";
  private static final String DRAFT_PREFIX = "draft-";
  private static final String FULL_HEAP =
      "the heap was full while a connection paired; that one stays on TCP";

  /** An offer of this process. Its name may come to stand for a successor's. */
  static final class Posting {
    final Segment segment;
    private final Path path;
    private final Object inode;

    private Posting(Segment segment, Path path, Object inode) {
      this.segment = segment;
      this.path = path;
      this.inode = inode;
    }
  }

  final Stamps stamps;
  final OwnAddresses addresses = new OwnAddresses();

  private final Host host;
  private @Nullable Folder folder;
  private @Nullable Presence presence;
  private String network = "";
  private long boot;
  private long pid;
  private boolean left;
  private volatile boolean warnedOfHeap;

  public MeetingPlace(Host host) {
    this.host = host;
    this.stamps = new Stamps(host);
  }

  /** Readies the folder, and names the file at which the two ends of a connection meet. */
  synchronized Path pathOf(String endpoints) throws IOException {
    enter();
    if (network.isEmpty()) {
      // Endpoints are unique only within one network namespace.
      network = Proc.networkNamespace();
      String bootId = Proc.bootId();
      boot = bootId.isEmpty() ? 0 : Long.parseLong(bootId.substring(0, 8), 16);
    }
    if (network.isEmpty()) {
      throw new IOException("/proc does not name the network namespace");
    }
    return offerPath(endpoints);
  }

  private Path offerPath(String endpoints) {
    return Objects.requireNonNull(folder).path.resolve(OFFER_PREFIX + network + "-" + endpoints);
  }

  /** The file whose lock shows that this process is alive. It must not be closed. */
  public synchronized RandomAccessFile presenceFile() throws IOException {
    enter();
    return presence().file();
  }

  /** Valid once the folder has been used. */
  public synchronized long pid() {
    return pid;
  }

  /** Readies the folder, which may have been emptied or replaced since the last time. */
  private void enter() throws IOException {
    if (folder == null) {
      // First, since its error names the cause if there is no descriptor to read /proc with.
      Folder found = new Folder(host.options().shmDir, host.options().group);
      pid = Proc.pid();
      presence = new Presence(found);
      folder = found;
    }
    folder.ensurePrivate();
    if (!left && presence().ensureShown()) {
      sweep(folder.path);
    }
  }

  /** Null if there is no offer. */
  synchronized @Nullable RandomAccessFile openOffer(Path path) throws IOException {
    // RandomAccessFile would create a name that has just vanished, so open a link of our own.
    Path link = draftPath(path);
    try {
      Files.createLink(link, path);
    } catch (NoSuchFileException none) {
      return null;
    }
    try {
      return new RandomAccessFile(link.toFile(), "rw");
    } finally {
      Files.deleteIfExists(link);
    }
  }

  /** Makes a whole offer appear at once. Null if another came first, or the JVM is exiting. */
  synchronized @Nullable Posting publishOffer(String endpoints, int signedStamp, int ringBytes)
      throws IOException {
    if (left) {
      return null;
    }
    Path path = offerPath(endpoints);
    Path draft = draftPath(path);
    try (RandomAccessFile file = Objects.requireNonNull(folder).createFile(draft)) {
      Segment.Offer offer = new Segment.Offer(presence().id, boot, signedStamp, ringBytes, true);
      Object inode = inodeOf(draft);
      Segment segment = Segment.create(host.memory(), file, offer);
      try {
        Files.createLink(path, draft);
        return new Posting(segment, path, inode);
      } catch (IOException failed) {
        segment.unmap();
        if (failed instanceof FileAlreadyExistsException) {
          return null;
        }
        throw failed;
      }
    } finally {
      withdraw(draft);
    }
  }

  /** Call it before unmapping, which lets another file have the inode. */
  void withdraw(Posting posting) {
    try {
      if (inodeOf(posting.path).equals(posting.inode)) {
        withdraw(posting.path);
      }
    } catch (IOException
        | SecurityException gone) { // The peer has taken it, or the next agent will sweep it.
    }
  }

  void withdraw(Path path) {
    try {
      Files.deleteIfExists(path);
    } catch (IOException failed) {
      host.log().log(Log.Level.DEBUG, "cannot remove " + path + ": " + Text.causeOf(failed));
    }
  }

  /** Two hosts may share a folder that is no tmpfs, and number their namespaces alike. */
  synchronized boolean mayShareKernelWith(Segment.Offer offer) {
    return boot == 0 || offer.boot == 0 || offer.boot == boot;
  }

  synchronized boolean isAlive(long processId) throws IOException {
    return presence().isAlive(processId);
  }

  /** It allocates nothing itself. */
  void noteFullHeap() {
    if (!warnedOfHeap) {
      warnedOfHeap = true;
      host.log().log(Log.Level.WARN, FULL_HEAP);
    }
  }

  /** Stops making offers and closes its file, as the JVM is about to exit or to be saved. */
  public synchronized void leave() {
    left = true;
    try {
      if (presence != null) {
        presence.remove();
      }
    } catch (IOException failed) {
      host.log().log(Log.Level.DEBUG, "cannot leave shm-dir: " + Text.causeOf(failed));
    }
  }

  private Presence presence() {
    return Objects.requireNonNull(presence);
  }

  private Path draftPath(Path sibling) {
    return sibling.resolveSibling(DRAFT_PREFIX + Long.toHexString(presence().id));
  }

  private static Object inodeOf(Path path) throws IOException {
    return Objects.requireNonNull(Files.readAttributes(path, BasicFileAttributes.class).fileKey());
  }

  /** Removes what killed processes have left. */
  private void sweep(Path path) throws IOException {
    String[] names = Objects.requireNonNullElse(path.toFile().list(), new String[0]);
    boolean someoneDied = false;
    for (String name : names) {
      Long agent = processIdAfter(Presence.PREFIX, name);
      someoneDied |= agent != null && presence().removeIfDead(agent);
      Long drafter = processIdAfter(DRAFT_PREFIX, name);
      if (drafter != null && !isAlive(drafter)) {
        withdraw(path.resolve(name));
      }
    }
    for (String name : names) {
      if (someoneDied && name.startsWith(OFFER_PREFIX)) {
        sweepOffer(path.resolve(name));
      }
    }
  }

  private void sweepOffer(Path path) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      Segment.Offer offer = Segment.readOffer(file);
      if (offer == null || !isAlive(offer.offererId)) {
        withdraw(path);
      }
    } catch (FileNotFoundException takenMeanwhile) {
      // Nothing is left to sweep.
    }
  }

  /** Null unless the name is this prefix and a process's id. */
  private static @Nullable Long processIdAfter(String prefix, String name) {
    if (!name.startsWith(prefix)) {
      return null;
    }
    try {
      long id = Long.parseUnsignedLong(name.substring(prefix.length()), 16);
      return name.equals(prefix + Long.toHexString(id)) ? id : null;
    } catch (NumberFormatException foreign) {
      return null;
    }
  }
}

package dev.shunt.cli.io;

import dev.shunt.analysis.model.Progress;
import java.io.PrintWriter;

/** One line of a terminal that shows a percentage, and is erased at the end. */
final class ProgressLine implements Progress {
  static final String ERASE = "\r\033[K";

  private static final long PAUSE_NANOS = 200_000_000;

  private final PrintWriter terminal;
  private final String activity;
  private long lastShown = System.nanoTime();
  private boolean visible;

  ProgressLine(PrintWriter terminal, String activity) {
    this.terminal = terminal;
    this.activity = Escape.text(activity);
  }

  @Override
  public void update(long doneBytes, long totalBytes) {
    if (doneBytes >= totalBytes) {
      terminal.append(visible ? ERASE : "").flush();
      visible = false;
    } else if (System.nanoTime() - lastShown >= PAUSE_NANOS) {
      terminal.append(ERASE + activity + " " + 100 * doneBytes / totalBytes + "%").flush();
      lastShown = System.nanoTime();
      visible = true;
    }
  }
}

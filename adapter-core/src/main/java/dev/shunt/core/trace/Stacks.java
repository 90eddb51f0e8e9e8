package dev.shunt.core.trace;

import dev.shunt.core.format.RecordType;
import dev.shunt.core.text.Frames;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Records each stack once, under a number. */
final class Stacks {
  private static final int MAX_REMEMBERED = 1024;

  private final Recorder recorder;
  private final Map<List<StackTraceElement>, Long> numbers = new HashMap<>();
  private long lastNumber;

  /** The part of a rolling trace that holds the remembered ones. */
  private int part;

  Stacks(Recorder recorder) {
    this.recorder = recorder;
  }

  long numberOfCurrent() {
    return numberOf(new Throwable().getStackTrace());
  }

  long numberOf(StackTraceElement[] stack) {
    List<StackTraceElement> frames = Arrays.asList(stack);
    synchronized (recorder) {
      if (part != recorder.part()) {
        part = recorder.part();
        numbers.clear();
      }
      Long known = numbers.get(frames);
      if (known != null) {
        return known;
      }
      if (numbers.size() == MAX_REMEMBERED) {
        numbers.clear();
      }
      numbers.put(frames, ++lastNumber);
      recorder.emit(recorder.note(RecordType.STACK, lastNumber).setText(text(frames)));
      return lastNumber;
    }
  }

  private static String text(List<StackTraceElement> frames) {
    StringBuilder text = new StringBuilder();
    for (String frame : Frames.of(frames)) {
      text.append(frame).append('\n');
    }
    return text.toString();
  }
}

package dev.shunt.agent.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongToIntFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The JVM verifies the rewritten class, so a frame or a handler that was not moved fails here. */
public class ClassRewriterTest {
  private static final List<String> heard = new ArrayList<>();

  /** Has each kind of instruction, frame and table that refers to a place in the code. */
  public static final class Sample implements IntFunction<String>, LongToIntFunction {
    @Override
    @SuppressWarnings("UnnecessaryStringBuilder")
    public String apply(int number) {
      int far = number;
      far += 1000;
      String dense =
          switch (number) {
            case 1 -> "one";
            case 2 -> "two";
            case 3 -> "three";
            default -> "many";
          };
      double sparse =
          switch (far) {
            case 1001 -> 0.25;
            case 90_000 -> 0.5;
            default -> 12345678901L;
          };
      try {
        // The branch lies between the builder's allocation and its constructor.
        return new StringBuilder(number > 1 ? "plural " : "singular ")
            .append(dense)
            .append(sparse)
            .append(Integer.toHexString(60 / number))
            .append(dense.repeat(number))
            .toString();
      } catch (ArithmeticException zero) {
        return "none";
      }
    }

    /** Its first instruction is the target of a jump. */
    @Override
    public int applyAsInt(long number) {
      while (number > 9) {
        number /= 10;
      }
      return (int) number;
    }
  }

  public static final class Calls {
    public static void apply(IntFunction<?> sample, int number) {
      heard.add("apply " + number);
    }

    public static boolean take(LongToIntFunction sample, long number) {
      return number == 42;
    }

    public static String toHexString(int number) {
      return "<static " + number + ">";
    }

    public static String repeat(String text, int count) {
      return "<virtual " + text + count + ">";
    }
  }

  private final List<String> matched = new ArrayList<>();

  @BeforeEach
  void forget() {
    heard.clear();
  }

  @Test
  void aNotifiedMethodWorksAsBeforeAndKeepsItsLineNumbers() throws Exception {
    IntFunction<?> sample =
        (IntFunction<?>)
            rewritten(
                Hook.notify(
                    "apply", "(I)Ljava/lang/String;", "(Ljava/util/function/IntFunction;I)V"));

    for (int number = 0; number < 5; number++) {
      assertThat(sample.apply(number)).isEqualTo(new Sample().apply(number));
    }
    assertThat(heard).containsExactly("apply 0", "apply 1", "apply 2", "apply 3", "apply 4");
    assertThat(lineOfFailure(sample)).isPositive().isEqualTo(lineOfFailure(new Sample()));
  }

  @Test
  void callsAreRedirectedBeyondSwitchesAndWideInstructions() throws Exception {
    IntFunction<?> sample =
        (IntFunction<?>)
            rewritten(
                Hook.redirect("java/lang/Integer", "toHexString", "(I)Ljava/lang/String;"),
                Hook.redirectVirtual("java/lang/String", "repeat", "(I)Ljava/lang/String;"),
                Hook.redirectVirtual("java/lang/String", "repeat", "(J)Ljava/lang/String;"));

    assertThat(sample.apply(1)).isEqualTo("singular one0.25<static 60><virtual one1>");
    assertThat(matched).containsExactly("toHexString", "repeat");
  }

  @Test
  void aStaticMethodIsNotTheVirtualOneOfThatName() throws Exception {
    IntFunction<?> sample =
        (IntFunction<?>)
            rewritten(
                Hook.redirectVirtual("java/lang/Integer", "toHexString", "(I)Ljava/lang/String;"),
                Hook.redirect("java/lang/String", "repeat", "(I)Ljava/lang/String;"));

    assertThat(sample.apply(1)).isEqualTo(new Sample().apply(1));
    assertThat(matched).isEmpty();
  }

  @Test
  void aPreemptedMethodRunsOnlyIfTheBridgeDeclines() throws Exception {
    LongToIntFunction sample =
        (LongToIntFunction)
            rewritten(
                Hook.preempt(
                    "applyAsInt", "(J)I", "take", "(Ljava/util/function/LongToIntFunction;J)Z"));

    assertThat(sample.applyAsInt(42)).isZero();
    assertThat(sample.applyAsInt(7_654_321_000L)).isEqualTo(7);
  }

  private Object rewritten(Hook... hooks) throws IOException, ReflectiveOperationException {
    String name = Sample.class.getName();
    byte[] bytes;
    try (InputStream in = Sample.class.getResourceAsStream("/" + internal(name) + ".class")) {
      ClassRewriter rewriter =
          new ClassRewriter(
              new ClassFile(in.readAllBytes()), internal(Calls.class.getName()), List.of(hooks));
      bytes = rewriter.rewrite();
      matched.addAll(rewriter.matched);
    }
    return new ClassLoader(Sample.class.getClassLoader()) {
      final Class<?> defined = defineClass(name, bytes, 0, bytes.length);
    }.defined.getConstructor().newInstance();
  }

  private static int lineOfFailure(IntFunction<?> sample) {
    return catchThrowable(() -> sample.apply(-1)).getStackTrace()[1].getLineNumber();
  }

  private static String internal(String name) {
    return name.replace('.', '/');
  }
}

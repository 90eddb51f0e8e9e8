package dev.shunt.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Marks a test, in place of {@code @Test}, that is rerun under short reads, short writes and the
 * other faults that a correct program survives.
 *
 * <p>Each run is an invocation of its own, with its {@code @BeforeEach} and {@code @AfterEach}. A
 * run that fails under faults is reported as skipped. The search then shrinks the failure, and a
 * last invocation fails with the line, the stack, and an annotation that repeats just that fault.
 * It also fails if nothing could be injected.
 *
 * <p>This implies {@link WithFaults}. It cannot share a method with {@code @ParameterizedTest}, but
 * works in a {@code @ParameterizedClass}.
 */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@WithFaults
@ExtendWith(ShakeExtension.class)
@Execution(ExecutionMode.SAME_THREAD)
public @interface Shake {
  /**
   * How often the test runs under faults, unless one run fails. 0 means 20, or up to 200 with
   * {@link #hard}.
   */
  int runs() default 0;

  /**
   * Breaks one connection in each run instead. The test may then throw, and fails only for a hang,
   * a swallowed timeout, a wrong answer or a leaked socket.
   */
  boolean hard() default false;

  /** The first run's seed, which decides where faults strike. Each later run adds one. */
  long seed() default 1;

  /** Rules for every run, as {@link Faults#inject} takes them. By default each run has its own. */
  String faults() default "";

  /** Where to inject nothing: a class, a method or {@code File.java:20}. Or a kind to leave out. */
  String[] skip() default {};

  /**
   * How long a run may take, such as {@code 30s}. By default a run has hung when it has moved no
   * bytes for much longer than the undisturbed run took.
   */
  String timeout() default "";
}

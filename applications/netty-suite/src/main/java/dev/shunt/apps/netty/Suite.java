package dev.shunt.apps.netty;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.PrintWriter;
import java.util.List;
import org.junit.platform.launcher.MethodFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * Runs the allowed classes on {@code nio} or {@code epoll}, and prints the failures and the counts.
 * A second argument is a pattern of the methods to leave out.
 */
public final class Suite {
  private static final String PACKAGE = "io.netty.testsuite.transport.socket.";
  private static final int FRAMES_PER_FAILURE = 30;

  /**
   * Each of these listens on loopback, and connects only to its own listener. Read a class before
   * adding it: SocketConnectionAttemptTest dials an outside address, the datagram tests multicast,
   * SocketChannelNotYetConnectedTest listens on every interface, and WriteBeforeRegisteredTest
   * dials a port that it does not own. Others are left out because they need OpenSSL or assert on
   * time.
   */
  private static final List<String> ALLOWED =
      List.of(
          "CompositeBufferGatheringWriteTest",
          "SocketAutoReadTest",
          "SocketBufReleaseTest",
          "SocketCancelWriteTest",
          "SocketChannelEOFTest",
          "SocketCloseForciblyTest",
          "SocketConditionalWritabilityTest",
          "SocketConnectTest",
          "SocketDataReadInitialStateTest",
          "SocketEchoTest",
          "SocketExceptionHandlingTest",
          "SocketFileRegionTest",
          "SocketFixedLengthEchoTest",
          "SocketGatheringWriteTest",
          "SocketHalfClosedTest",
          "SocketMultipleConnectTest",
          "SocketObjectEchoTest",
          "SocketReadPendingTest",
          "SocketRstTest",
          "SocketShutdownOutputByPeerTest",
          "SocketShutdownOutputBySelfTest",
          "SocketSpdyEchoTest",
          "SocketSslEchoTest",
          "SocketSslGreetingTest",
          "SocketStartTlsTest",
          "SocketStringEchoTest");

  private Suite() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    if (args[0].equals("epoll")) {
      EpollPermutation.install();
    }
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherDiscoveryRequestBuilder request =
        LauncherDiscoveryRequestBuilder.request()
            .selectors(
                ALLOWED.stream()
                    .filter(Suite::exists)
                    .map(name -> selectClass(PACKAGE + name))
                    .toList());
    if (args.length > 1) {
      request.filters(MethodFilter.excludeMethodNamePatterns(args[1]));
    }
    LauncherFactory.create().execute(request.build(), listener);
    TestExecutionSummary summary = listener.getSummary();
    summary.printFailuresTo(new PrintWriter(System.out, true, UTF_8), FRAMES_PER_FAILURE);
    System.out.printf(
        "passed=%d failed=%d aborted=%d disabled=%d%n",
        summary.getTestsSucceededCount(),
        summary.getTotalFailureCount(),
        summary.getTestsAbortedCount(),
        summary.getTestsSkippedCount());
    // Some tests leave event loops running.
    System.exit(0);
  }

  /** Netty 4.1 lacks one. */
  private static boolean exists(String name) {
    return Suite.class.getResource("/" + PACKAGE.replace('.', '/') + name + ".class") != null;
  }
}

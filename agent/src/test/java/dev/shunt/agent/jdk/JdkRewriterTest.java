package dev.shunt.agent.jdk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdkRewriterTest {
  private final JdkRewriter rewriter = new JdkRewriter(null, true);

  @Test
  void everyHookMatchesThisJdk() throws IOException {
    transformAll();

    assertThat(rewriter.findMismatch()).isNull();
  }

  @Test
  void oneRenamedMethodIsFound() throws IOException {
    transformAll();
    rename("SocketChannelImpl", "sendOOB", "sendOob");

    assertThat(rewriter.findMismatch()).endsWith("hook sun/nio/ch/SocketChannelImpl.sendOOB");
  }

  /** Each leaves every required hook in place. */
  @ParameterizedTest
  @CsvSource({
    "NioSocketImpl, localAddress, receiveBytes",
    "SocketChannelImpl, fdVal, drain",
    "SocketDispatcher, readv0, recvm0"
  })
  void anUnknownCallOnTheDescriptorIsFound(String type, String known, String unknown)
      throws IOException {
    transformAll();
    rename(type, known, unknown);

    assertThat(rewriter.findMismatch()).contains(type, "." + unknown + ", which has no hook");
  }

  /** JDK 17.0.21.1 has such a one. */
  @Test
  void aDispatcherMayCloseThroughAnotherMethod() throws IOException {
    transformAll();
    rename("SocketDispatcher", "close0", "closeX");

    assertThat(rewriter.findMismatch()).isNull();
  }

  @Test
  void aClassFileOfANewFormatIsLeftAlone() throws IOException {
    String name = "sun/nio/ch/SelectorImpl";
    byte[] bytes = bytesOf(name);
    bytes[10] = 99;

    assertThat(rewriter.transform(Object.class.getModule(), null, name, null, null, bytes))
        .isNull();
  }

  @Test
  void aJdkNewerThanTheLibraryIsHookedAndKeepsItsVersion() throws IOException {
    transformAll();
    String name = "sun/nio/ch/SocketChannelImpl";
    byte[] bytes = bytesOf(name);
    bytes[7] = 120;

    byte[] hooked = rewriter.transform(Object.class.getModule(), null, name, null, null, bytes);

    assertThat(hooked).startsWith(Arrays.copyOf(bytes, 8));
    assertThat(new String(hooked, ISO_8859_1)).contains("ShuntBridge");
    assertThat(rewriter.findMismatch()).isNull();
  }

  /** Another agent has changed the class first, and a ring may hold bytes. */
  @Test
  void aClassInUseKeepsItsHooksWhateverARetransformationBrings() throws Exception {
    String name = "sun/nio/ch/SocketDispatcher";
    Module base = Object.class.getModule();
    Class<?> inUse = Class.forName(name.replace('/', '.'), false, null);
    byte[] hooked = rewriter.transform(base, null, name, null, null, bytesOf(name));
    byte[] unreadable = bytesOf(name);
    unreadable[10] = 99;
    byte[] renamed =
        new String(bytesOf(name), ISO_8859_1).replace("readv", "readw").getBytes(ISO_8859_1);

    assertThat(rewriter.transform(base, null, name, inUse, null, unreadable)).isEqualTo(hooked);
    assertThat(rewriter.transform(base, null, name, inUse, null, renamed)).isEqualTo(hooked);
  }

  private void rename(String type, String from, String to) throws IOException {
    String name = "sun/nio/ch/" + type;
    transform(name, new String(bytesOf(name), ISO_8859_1).replace(from, to).getBytes(ISO_8859_1));
  }

  private void transformAll() throws IOException {
    for (String name : new JdkHooks(Runtime.version().feature(), true).byClass.keySet()) {
      if (Class.forName(Object.class.getModule(), name.replace('/', '.')) != null) {
        transform(name, bytesOf(name));
      }
    }
  }

  private void transform(String name, byte[] original) {
    assertThat(rewriter.transform(Object.class.getModule(), null, name, null, null, original))
        .isNotNull();
  }

  private static byte[] bytesOf(String name) throws IOException {
    try (InputStream in = Object.class.getModule().getResourceAsStream(name + ".class")) {
      return in.readAllBytes();
    }
  }
}

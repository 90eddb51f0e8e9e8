package dev.shunt.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Objects;

/**
 * The HTML around a report's data. Nothing from a trace is ever markup: it travels as JSON in which
 * Gson has escaped every angle bracket, and the script puts it in text nodes only.
 */
final class Page {
  private static final String HEAD =
      """
      <!DOCTYPE html>
      <html lang="en">
      <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; \
      style-src '%s'; script-src '%s'; base-uri 'none'; form-action 'none'; \
      require-trusted-types-for 'script'">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>Shunt report</title>
      <style>%s</style>
      </head>
      <body>
      <noscript>This page draws itself with a script, and uses no network.</noscript>
      <script id="data" type="application/json">\
      """;

  private Page() {}

  static void write(Object data, OutputStream out) throws IOException {
    String style = resource("report.css");
    String script =
        resource("dom.js")
            + resource("search.js")
            + resource("row.js")
            + resource("sequence.js")
            + resource("waits.js")
            + resource("report.js");
    Writer page = new OutputStreamWriter(out, UTF_8);
    page.write(HEAD.formatted(hash(style), hash(script), style));
    page.write(new Gson().toJson(data));
    page.write("</script>\n<script>" + script + "</script>\n</body>\n</html>\n");
    page.flush();
  }

  /** Browsers hash the text after they have normalised its line ends. */
  private static String resource(String name) throws IOException {
    try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
    }
  }

  private static String hash(String text) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return "sha256-" + Base64.getEncoder().encodeToString(digest);
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}

package dev.shunt.agent.log;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import dev.shunt.core.support.Log;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.slf4j.Logger;

/**
 * A Logback context built in code. Going through {@code LoggerFactory} would read the application's
 * {@code logback.configurationFile}.
 */
final class PrivateLogback {
  private final Logger logger;

  PrivateLogback(OutputStream destination) {
    LoggerContext context = new LoggerContext();
    context.setMDCAdapter(new LogbackMDCAdapter());

    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setContext(context);
    encoder.setCharset(StandardCharsets.UTF_8);
    encoder.setLayout(new Line());
    encoder.start();

    OutputStreamAppender<ILoggingEvent> appender = new OutputStreamAppender<>();
    appender.setContext(context);
    appender.setEncoder(encoder);
    appender.setOutputStream(destination);
    appender.start();

    ch.qos.logback.classic.Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
    root.setLevel(Level.TRACE);
    root.addAppender(appender);
    logger = root;
  }

  void log(Log.Level level, String line) {
    switch (level) {
      case ERROR -> logger.error(line);
      case WARN -> logger.warn(line);
      case INFO -> logger.info(line);
      case DEBUG -> logger.debug(line);
      case TRACE -> logger.trace(line);
      case OFF -> {}
    }
  }

  /** A pattern layout would load a hundred more classes. */
  private static final class Line extends LayoutBase<ILoggingEvent> {
    @Override
    public String doLayout(ILoggingEvent event) {
      return "shunt " + event.getLevel() + " " + event.getMessage() + "\n";
    }
  }
}

package io.roundhouse.internal.transport;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPLoggerFactory;

/** SLF4J's loggers, except that without a provider, warnings and errors go to standard error. */
public final class Logging {
  private static final String PROVIDERS = "META-INF/services/org.slf4j.spi.SLF4JServiceProvider";

  private Logging() {}

  public static Logger of(Class<?> owner) {
    return of(owner.getName());
  }

  public static Logger of(String name) {
    // The silent provider is somebody's choice.
    boolean hasProvider =
        !(LoggerFactory.getILoggerFactory() instanceof NOPLoggerFactory)
            || LoggerFactory.class.getClassLoader().getResource(PROVIDERS) != null;
    return hasProvider ? LoggerFactory.getLogger(name) : StandardError.named(name);
  }

  private static final class StandardError extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1L;

    static Logger named(String name) {
      StandardError logger = new StandardError();
      logger.name = name;
      return logger;
    }

    @Override
    protected void handleNormalizedLoggingCall(
        Level level,
        @Nullable Marker marker,
        String pattern,
        Object @Nullable [] values,
        @Nullable Throwable cause) {
      StringWriter text = new StringWriter();
      PrintWriter out = new PrintWriter(text);
      out.println(level + " " + name + " - " + MessageFormatter.basicArrayFormat(pattern, values));
      if (cause != null) {
        cause.printStackTrace(out);
      }
      System.err.print(text);
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
      return null;
    }

    @Override
    public boolean isTraceEnabled() {
      return false;
    }

    @Override
    public boolean isDebugEnabled() {
      return false;
    }

    @Override
    public boolean isInfoEnabled() {
      return false;
    }

    @Override
    public boolean isWarnEnabled() {
      return true;
    }

    @Override
    public boolean isErrorEnabled() {
      return true;
    }
  }
}

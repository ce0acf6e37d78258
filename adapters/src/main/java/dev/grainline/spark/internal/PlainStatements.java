package dev.grainline.spark.internal;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.apache.kyuubi.jdbc.hive.KyuubiStatement;
import org.jspecify.annotations.Nullable;

/**
 * Makes a connection send each prepared statement as a plain one, in {@link NativeSql}. The
 * driver's own prepared statements take a question mark in a name for a parameter.
 */
final class PlainStatements {
  /**
   * A statement that is cancelled while it is planned can still start its job. Closing it ends that
   * too.
   */
  private static final Duration PLANNING = Duration.ofSeconds(3);

  private PlainStatements() {}

  static Connection over(Connection real) {
    return (Connection)
        Proxy.newProxyInstance(
            Connection.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) ->
                method.getName().equals("prepareStatement")
                    ? prepared(
                        (KyuubiStatement) real.createStatement(),
                        NativeSql.of((String) arguments[0]))
                    : pass(real, method, arguments));
  }

  private static PreparedStatement prepared(KyuubiStatement real, String sql) {
    AtomicBoolean isCancelled = new AtomicBoolean();
    return (PreparedStatement)
        Proxy.newProxyInstance(
            Connection.class.getClassLoader(),
            new Class<?>[] {PreparedStatement.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "execute" -> real.execute(sql);
                  case "cancel" -> {
                    // The driver heeds only the first request, so none reaches it before the
                    // statement has an id.
                    if (real.getYarnATSGuid() != null) {
                      isCancelled.set(true);
                      real.cancel();
                    }
                    yield null;
                  }
                  case "close" -> {
                    if (isCancelled.getAndSet(false)) {
                      LockSupport.parkNanos(PLANNING.toNanos());
                    }
                    yield pass(real, method, arguments);
                  }
                  case "getLargeUpdateCount" -> 0L;
                  default -> pass(real, method, arguments);
                });
  }

  private static @Nullable Object pass(Object real, Method method, Object @Nullable [] arguments)
      throws Throwable {
    try {
      return method.invoke(real, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }
}

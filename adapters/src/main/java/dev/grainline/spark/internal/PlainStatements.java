package dev.grainline.spark.internal;

import java.sql.Connection;
import org.jspecify.annotations.Nullable;
import java.sql.PreparedStatement;
import java.sql.Statement;
import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/**
 * Makes a connection send each prepared statement as a plain one, in {@link NativeSql}. The
 * driver's own prepared statements take a question mark in a name for a parameter.
 */
final class PlainStatements {
  private PlainStatements() {}

  static Connection over(Connection real) {
    return (Connection) Proxy.newProxyInstance(Connection.class.getClassLoader(), new Class<?>[] {Connection.class},
        (proxy, method, arguments) -> method.getName().equals("prepareStatement")
            ? prepared(real.createStatement(), NativeSql.of((String) arguments[0]))
            : pass(real, method, arguments));
  }

  private static PreparedStatement prepared(Statement real, String sql) {
    return (PreparedStatement) Proxy.newProxyInstance(Connection.class.getClassLoader(), new Class<?>[] {PreparedStatement.class},
        (proxy, method, arguments) -> switch (method.getName()) {
          case "execute" -> real.execute(sql);
          case "getLargeUpdateCount" -> 0L;
          default -> pass(real, method, arguments);
        });
  }

  private static @Nullable Object pass(Object real, Method method, Object @Nullable [] arguments) throws Throwable {
    try {
      return method.invoke(real, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }
}

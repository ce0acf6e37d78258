package dev.grainline.duckdb;

import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.sql.internal.parse.Token;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB parses and plans on its caller's stack, and an overflow there ends the process with no
 * message. So the calls that do that are made on threads whose stacks hold the deepest statement
 * that is allowed. All else, the reading of rows too, stays on the caller's thread.
 */
final class DeepConnection implements InvocationHandler {
  /** How many views, CTEs, subqueries and operators may lie one within another. */
  static final int DEEPEST = 5_000;

  /** Address space only: a page takes memory once it is used. */
  private static final long STACK_BYTES = 512L << 20;

  private static final Set<String> RECURSIVE = Set.of("prepareStatement", "execute", "close");
  private static final Executor THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(null, work, "grainline-duckdb", STACK_BYTES);
            thread.setDaemon(true);
            return thread;
          });

  private final Object target;

  private DeepConnection(Object target) {
    this.target = target;
  }

  static Connection of(Connection connection) {
    return proxy(Connection.class, connection);
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    if (method.getName().equals("equals")) {
      return arguments != null && isSame(proxy, arguments[0]);
    }
    try {
      if (!RECURSIVE.contains(method.getName())) {
        return call(method, arguments);
      }
      if (arguments != null && arguments[0] instanceof String sql) {
        requireShallow(sql);
      }
      Object result = CompletableFuture.supplyAsync(() -> call(method, arguments), THREADS).join();
      return result instanceof PreparedStatement statement
          ? proxy(PreparedStatement.class, statement)
          : result;
    } catch (CompletionException failure) {
      throw failure.getCause() == null ? failure : failure.getCause();
    }
  }

  private boolean isSame(Object proxy, @Nullable Object other) {
    return proxy.getClass().isInstance(other) && equals(Proxy.getInvocationHandler(other));
  }

  private @Nullable Object call(Method method, Object @Nullable [] arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException failure) {
      throw new CompletionException(failure.getCause());
    } catch (IllegalAccessException impossibleForAnInterface) {
      throw new LinkageError(method.getName(), impossibleForAnInterface);
    }
  }

  /** DuckDB measures a statement only after parsing it, which takes 9 kB for each open bracket. */
  private static void requireShallow(String sql) throws SQLException {
    if (sql.length() <= DEEPEST) {
      return;
    }
    int depth = 0;
    for (Token token : Lexer.tokens(sql, Grammar.DUCKDB)) {
      switch (token.key()) {
        case "(", "[", "{", "case" -> depth++;
        case ")", "]", "}", "end" -> depth = Math.max(0, depth - 1);
        default -> {}
      }
      if (depth > DEEPEST) {
        throw new SQLException("Parser Error: Max expression depth limit of " + DEEPEST);
      }
    }
  }

  private static <T> T proxy(Class<T> type, T target) {
    return type.cast(
        Proxy.newProxyInstance(
            DeepConnection.class.getClassLoader(),
            new Class<?>[] {type},
            new DeepConnection(target)));
  }
}

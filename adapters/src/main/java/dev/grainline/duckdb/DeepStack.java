package dev.grainline.duckdb;

import dev.grainline.internal.DeepThread;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.sql.internal.parse.Token;
import java.sql.SQLException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * DuckDB parses and plans on its caller's stack, and an overflow there ends the process with no
 * message. So the calls that do that are made on threads whose stacks hold the deepest statement
 * that is allowed.
 */
final class DeepStack {
  /** How many views, CTEs, subqueries and operators may lie one within another. */
  static final int DEEPEST = 5_000;

  private static final Executor THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new DeepThread(work, "grainline-duckdb");
            thread.setDaemon(true);
            return thread;
          });

  private DeepStack() {}

  /** Has work done on a thread with such a stack, which may be the caller's. */
  static void execute(Runnable work) {
    if (Thread.currentThread() instanceof DeepThread) {
      work.run();
    } else {
      THREADS.execute(work);
    }
  }

  /** DuckDB measures a statement only after parsing it, which takes 9 kB for each open bracket. */
  static void requireShallow(String sql) throws SQLException {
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
}

package dev.grainline.run.internal.session;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.Session;
import dev.grainline.sql.SqlText;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.sql.internal.parse.Token;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Runs one list of a user's hooks on a session, and leaves no transaction of theirs open. */
public final class HookStatements {
  private static final Set<String> OPENING = Set.of("begin", "start");
  private static final Set<String> CLOSING = Set.of("commit", "end", "rollback", "abort");

  private final Session session;
  private Optional<Location> openedAt = Optional.empty();

  public HookStatements(Session session) {
    this.session = session;
  }

  /** Renders and runs one hook, which may hold several statements. */
  public void execute(Location at, Supplier<String> text) {
    boolean mayBeOpen = openedAt.isPresent();
    try {
      String sql = text.get();
      Grammar grammar = Grammar.of(session.dialect().name()).orElse(Grammar.WIDEST);
      for (String statement : SqlText.statements(sql, grammar)) {
        List<Token> tokens = Lexer.tokens(statement, grammar);
        if (opensTransaction(tokens)) {
          openedAt = Optional.of(at);
          mayBeOpen = true;
        } else if (endsTransaction(tokens)) {
          openedAt = Optional.empty();
        }
      }
      if (!sql.isBlank()) {
        session.execute(sql);
      }
    } catch (GrainlineException error) {
      if (mayBeOpen) {
        rollBack(error);
      }
      throw error;
    }
  }

  /** Fails if the hooks began a transaction and did not end it. */
  public void finish() {
    if (openedAt.isPresent()) {
      GrainlineException error =
          GrainlineException.failed(
              openedAt.get(),
              "this hook begins a transaction that is never committed, so its changes are undone",
              "end the list with COMMIT, or remove BEGIN");
      rollBack(error);
      throw error;
    }
  }

  private static boolean opensTransaction(List<Token> statement) {
    return OPENING.contains(statement.get(0).key());
  }

  /** {@code ROLLBACK TO} a savepoint does not. */
  private static boolean endsTransaction(List<Token> statement) {
    return CLOSING.contains(statement.get(0).key())
        && statement.stream().noneMatch(token -> token.is("to"));
  }

  private void rollBack(GrainlineException cause) {
    try {
      session.execute("ROLLBACK");
    } catch (GrainlineException noneIsOpen) {
      cause.addSuppressed(noneIsOpen);
    }
  }
}

package dev.grainline.ledger.internal;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Session;
import dev.grainline.ledger.Ledger;
import dev.grainline.model.Places;
import dev.grainline.sql.TableName;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What the other ledgers of a warehouse claim.
 *
 * @param ledgers where they are; nothing if the warehouse's schemas could not be listed
 * @param unread the schemas of those that could not be read
 */
public record OtherLedgers(
    Optional<List<Places>> ledgers, List<TableClaim> claims, List<String> unread) {

  private static final int MOST_IN_A_QUERY = 16;
  private static final String SUFFIX = new Places("").internalSchema();

  public static OtherLedgers read(Session session, Places own, Clock clock) {
    List<String> schemas = schemas(session);
    List<TableClaim> claims = new ArrayList<>();
    List<String> unread = new ArrayList<>();
    List<Places> others = others(schemas, own);
    for (int from = 0; from < others.size(); from += MOST_IN_A_QUERY) {
      List<Places> some = others.subList(from, Math.min(others.size(), from + MOST_IN_A_QUERY));
      Optional<List<Ledger>> together = ifReadable(() -> Ledger.readAll(session, some, clock));
      for (int i = 0; i < some.size(); i++) {
        Places other = some.get(i);
        Optional<Ledger> ledger =
            together.isPresent()
                ? Optional.of(together.get().get(i))
                : ifReadable(() -> new Ledger(session, other, "", clock, false));
        ledger.ifPresentOrElse(
            read -> claims.addAll(TableClaim.all(other, read)),
            () -> unread.add(other.internalSchema()));
      }
    }
    return new OtherLedgers(allOthers(schemas, own), claims, unread);
  }

  private static <T> Optional<T> ifReadable(Supplier<T> reading) {
    try {
      return Optional.of(reading.get());
    } catch (GrainlineException error) {
      if (error.outcome() == Outcome.CANCELLED) {
        throw error;
      }
      return Optional.empty();
    }
  }

  /**
   * The places of the other targets and environments. A listing that lacks the target's own schema
   * shows nothing, and none is given.
   */
  public static Optional<List<Places>> list(Session session, Places own) {
    return allOthers(schemas(session), own);
  }

  private static List<String> schemas(Session session) {
    return session.schemas().stream()
        .filter(schema -> schema.toLowerCase(Locale.ROOT).endsWith(SUFFIX))
        .sorted()
        .toList();
  }

  private static Optional<List<Places>> allOthers(List<String> schemas, Places own) {
    return schemas.stream().anyMatch(own.internalSchema()::equalsIgnoreCase)
        ? Optional.of(others(schemas, own))
        : Optional.empty();
  }

  private static List<Places> others(List<String> schemas, Places own) {
    return schemas.stream()
        .filter(schema -> !schema.equalsIgnoreCase(own.internalSchema()))
        .map(schema -> new Places(schema.substring(0, schema.length() - SUFFIX.length())))
        .toList();
  }

  /** The claims on a table, or on one that it is beside. */
  public List<TableClaim> on(TableName table) {
    String name = TableClaim.name(table);
    return claims.stream().filter(claim -> claim.name().equals(name)).toList();
  }

  /** Why there may be more claims than these, if there may. */
  public Optional<String> doubt() {
    if (ledgers.isEmpty()) {
      return Optional.of("the warehouse's schemas cannot be listed");
    }
    return unread.isEmpty()
        ? Optional.empty()
        : Optional.of("the ledger in " + String.join(", ", unread) + " cannot be read");
  }
}

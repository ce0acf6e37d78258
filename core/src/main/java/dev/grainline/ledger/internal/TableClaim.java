package dev.grainline.ledger.internal;

import dev.grainline.engine.Session;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.Ledger;
import dev.grainline.ledger.Published;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.sql.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A ledger's record that one of its models has a table. It covers the tables beside that one.
 *
 * @param places where that ledger is
 * @param key the name under which it records the table
 */
public record TableClaim(Places places, Ledger ledger, Ref key, Published published) {
  private static final Pattern BESIDE = Pattern.compile("(__(history|rejects|rebuild|moving))+$");

  /** All of a ledger's. What an environment borrows is production's, and not among them. */
  public static List<TableClaim> all(Places places, Ledger ledger) {
    List<TableClaim> claims = new ArrayList<>();
    ledger
        .states()
        .all()
        .forEach(
            (key, state) ->
                state
                    .published()
                    .ifPresent(table -> claims.add(new TableClaim(places, ledger, key, table))));
    return claims;
  }

  /** What a table and those beside it are claimed by. No engine's names differ by case alone. */
  public static String name(TableName table) {
    return BESIDE.matcher(table.toString().toLowerCase(Locale.ROOT)).replaceFirst("");
  }

  public String name() {
    return name(published.table());
  }

  /** Whether its ledger has looked at the others, and found the table to be its own. */
  public boolean isConfirmed() {
    return ledger.confirmedTables().contains(name());
  }

  /** When the table was last written. A view has no publishes, so its changes of state count. */
  public Instant lastWrite(Session session) {

    return Stream.concat(
            Stream.of(ledger.lastRedefined(session, key)),
            ledger.entries(session, Entry.PUBLISH, Optional.of(key)).stream()
                .map(Entry.Recorded::at))
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }
}

package dev.grainline.ingest;

import dev.grainline.engine.Layout;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.internal.Internal;
import dev.grainline.model.Places;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The entities that were erased from a target, and that nothing may bring back. */
public final class Erased {
  private static final Column HASH = new Column("hash", SqlType.Simple.VARCHAR);
  private static final List<Column> COLUMNS =
      List.of(
          new Column("entity", SqlType.Simple.VARCHAR),
          new Column("salt", SqlType.Simple.VARCHAR),
          HASH);

  private final TableName table;
  private final Map<String, HashedKeys> byEntity = new ConcurrentHashMap<>();

  /** Reads them, if {@code exists} says that their table does. */
  @Internal
  public Erased(Places places, Session session, Predicate<TableName> exists) {
    this.table = places.production().internal("erased");
    if (exists.test(table)) {
      session.stream(
          "SELECT entity, salt, hash FROM " + table.sql(),
          header -> {},
          row -> stored(row.text(0), row.text(1)).hashes().add(row.text(2)));
    }
  }

  /** Hashes keys as the entity's are hashed, into a table that goes with the session. */
  public HashedKeys hash(String entity, Collection<String> keys, Session session) {
    String salt = of(entity).map(HashedKeys::salt).orElseGet(Erased::newSalt);
    Set<String> hashes =
        keys.stream().map(key -> HashedKeys.hash(salt, key)).collect(Collectors.toSet());
    TableName scratch = session.scratch(List.of(HASH));
    session.load(scratch, List.of(HASH), hashes.stream().map(hash -> Row.of(hash)).iterator());
    return new HashedKeys(salt, hashes, "SELECT hash FROM " + scratch.sql());
  }

  /** Keeps the keys out from now on. */
  public void add(String entity, HashedKeys keys, Session session) {
    Set<String> known = stored(entity, keys.salt()).hashes();
    List<String> added = keys.hashes().stream().filter(hash -> !known.contains(hash)).toList();
    session.create(table, COLUMNS, Layout.PLAIN);
    session.load(
        table, COLUMNS, added.stream().map(hash -> Row.of(entity, keys.salt(), hash)).iterator());
    known.addAll(added);
  }

  /**
   * A query of a relation's rows without those of erased entities; nothing if that is all of them.
   *
   * @param entities the entity of each column that holds keys
   */
  public Optional<String> leaveOut(
      String relation, List<Column> columns, Map<String, String> entities, Session session) {
    List<String> conditions = new ArrayList<>();
    within(columns, entities)
        .forEach((at, keys) -> conditions.add("NOT " + keys.areIn(columns.get(at), session)));
    return conditions.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "SELECT * FROM " + relation + " AS unerased" + Sql.where(Sql.and(conditions)));
  }

  /** The erased keys that each column might hold, by its position. */
  @Internal
  public Map<Integer, HashedKeys> within(List<Column> columns, Map<String, String> entities) {
    Map<Integer, HashedKeys> found = new TreeMap<>();
    for (int at = 0; at < columns.size(); at++) {
      String entity = entities.get(columns.get(at).name());
      HashedKeys keys = entity == null ? null : byEntity.get(entity);
      if (keys != null && HashedKeys.fits(columns.get(at).type())) {
        found.put(at, keys);
      }
    }
    return found;
  }

  private Optional<HashedKeys> of(String entity) {
    return Optional.ofNullable(byEntity.get(entity));
  }

  private HashedKeys stored(String entity, String salt) {
    return byEntity.computeIfAbsent(
        entity,
        unused ->
            new HashedKeys(
                salt,
                new HashSet<>(),
                "SELECT hash FROM " + table.sql() + " WHERE entity = " + Sql.text(entity)));
  }

  private static String newSalt() {
    byte[] salt = new byte[16];
    new SecureRandom().nextBytes(salt);
    return HexFormat.of().formatHex(salt);
  }
}

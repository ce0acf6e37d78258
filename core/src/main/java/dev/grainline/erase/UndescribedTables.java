package dev.grainline.erase;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Session;
import dev.grainline.ingest.HashedKeys;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.lineage.internal.KeyColumns;
import dev.grainline.maintenance.Holding;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.project.Project;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Finds the keys in tables that the project's files do not describe: those of removed and disabled
 * models and sources, and those that an environment built from other files. It changes nothing.
 *
 * <p>The ledger says what each was built from, so a column holds the key if it has the name of an
 * input's key column. Under another name, a text is known by its value; a number may be anything,
 * and is only reported.
 */
final class UndescribedTables {
  /** A statement that takes the keys out of some rows. */
  record Removal(TableName table, FoundRows.Kind kind, long rows, String statement) {}

  private final Project project;
  private final States states;
  private final Session session;
  private final KeyColumns keyColumns;
  private final HashedKeys keys;
  private final boolean areKeysText;
  private final Set<Ref> declaring;
  private final List<Removal> removals = new ArrayList<>();

  UndescribedTables(
      Warehouse warehouse,
      Session session,
      KeyColumns keyColumns,
      Set<Ref> declaring,
      HashedKeys keys,
      Collection<String> spellings) {
    this.project = warehouse.project();
    this.states = warehouse.states();
    this.session = session;
    this.keyColumns = keyColumns;
    this.declaring = declaring;
    this.keys = keys;
    this.areKeysText = spellings.stream().noneMatch(key -> key.matches("[-+.\\d]+"));
  }

  /**
   * The removals.
   *
   * @param searched the places in which the keys have been found already
   * @param notes is told where the entity may stay
   */
  List<Removal> find(List<Holding> holdings, Set<String> searched, Consumer<String> notes) {
    List<TableName> totals = new ArrayList<>();
    for (Holding holding : holdings) {
      TableName table = holding.table();
      if (!isUndescribed(holding, holdings) || searched.contains(table.toString())) {
        continue;
      }
      Set<Ref> origins = origins(holding.owner().orElseThrow());
      boolean isDerived =
          project.graph().descendants(declaring).stream().anyMatch(origins::contains)
              || declaring.stream().anyMatch(origins::contains);
      boolean isKeyed = search(holding, roles(origins), isDerived, notes);
      boolean hasLostRows =
          removals.stream()
              .anyMatch(each -> each.table.equals(table) && each.kind == FoundRows.Kind.DELETED);
      if (isDerived && !isKeyed && !hasLostRows) {
        totals.add(table);
      }
    }
    if (!totals.isEmpty()) {
      notes.accept(
          totals.stream().map(TableName::toString).collect(joining(", "))
              + ": they cannot be computed again from these files, and keep what they added up from the entity; "
              + fix());
    }
    return removals;
  }

  /** A removed model's table may have become another model's, or a source and so the user's. */
  private boolean isUndescribed(Holding holding, List<Holding> all) {
    if (holding.role() == Holding.Role.VIEW || holding.owner().isEmpty()) {
      return false;
    }
    Ref owner = holding.owner().get();
    if (project.has(owner)) {
      return project.places().isEnvironment()
          && project.node(owner) instanceof ModelNode model
          && Edit.of(model, states) != Edit.NONE;
    }
    String name = holding.table().toString();
    return all.stream()
            .filter(other -> other.owner().filter(project::has).isPresent())
            .noneMatch(other -> other.table().toString().equalsIgnoreCase(name))
        && project.sources().stream()
            .noneMatch(source -> source.isTable(holding.table(), project.places().home()));
  }

  /** The owner, and all that the ledger says it was built from. */
  private Set<Ref> origins(Ref owner) {
    Set<Ref> origins = new LinkedHashSet<>();
    Deque<Ref> open = new ArrayDeque<>(List.of(owner));
    while (!open.isEmpty()) {
      Ref ref = open.remove();
      if (origins.add(ref)) {
        states.get(ref).published().map(Published::edges).orElse(List.of()).stream()
            .map(Edge::input)
            .forEach(open::add);
      }
    }
    return origins;
  }

  /** Nearly every table has an {@code id}, so that name alone says nothing. */
  private Map<String, KeyColumns.Role> roles(Set<Ref> origins) {
    Map<String, KeyColumns.Role> roles = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    origins.forEach(ref -> keyColumns.of(ref).forEach(roles::putIfAbsent));
    boolean hasOneSource = origins.stream().filter(Ref::isSource).count() == 1;
    if (!hasOneSource) {
      roles.remove("id");
    }
    for (Ref ref : declaring) {
      keyColumns
          .of(ref)
          .forEach(
              (name, role) -> {
                if (!name.equalsIgnoreCase("id")) {
                  roles.putIfAbsent(name, role);
                }
              });
    }
    return roles;
  }

  /** Tells whether a column is known to say whose each row is. */
  private boolean search(
      Holding holding,
      Map<String, KeyColumns.Role> roles,
      boolean isDerived,
      Consumer<String> notes) {
    TableName table = holding.table();
    List<Column> columns = session.columns(table).orElse(List.of());
    boolean isKeyed =
        columns.stream().anyMatch(column -> roles.get(column.name()) == KeyColumns.Role.OWNER);
    boolean isSources = holding.owner().orElseThrow().isSource();
    String raw = table.name().endsWith(RejectsNode.SUFFIX) ? "raw" : "__raw";
    for (Column column : columns) {
      KeyColumns.Role role = roles.get(column.name());
      if (isSources && column.isNamed(raw)) {
        rejectedLines(table, column);
      } else if (role != null) {
        remove(table, column, role);
      } else if (isDerived && areKeysText && isText(column.type())) {
        remove(table, column, isKeyed ? KeyColumns.Role.MENTION : KeyColumns.Role.OWNER);
      } else if (!isKeyed
          && !column.name().startsWith("__")
          && conditions(column).stream().anyMatch(condition -> count(table, condition) > 0)) {
        notes.accept(
            "%s: its column %s has the key's value, and is not known to hold keys; if it does, %s"
                .formatted(table, column.name(), fix()));
      }
    }
    return isKeyed;
  }

  private static boolean isText(SqlType type) {
    SqlType value = type instanceof SqlType.ArrayOf array ? array.element() : type;
    return value == SqlType.Simple.VARCHAR || value.equals(new SqlType.Native("uuid"));
  }

  private void remove(TableName table, Column column, KeyColumns.Role role) {
    String update = "UPDATE " + table.sql() + " SET " + column.sql() + " = ";
    for (String isKey : elementConditions(column)) {
      String rest = session.dialect().filter(column.sql(), "__key", "NOT " + isKey);
      add(table, FoundRows.Kind.CLEARED, update + rest, anyElement(column, isKey));
    }
    if (HashedKeys.fits(column.type())) {
      boolean isOwner = role == KeyColumns.Role.OWNER;
      add(
          table,
          isOwner ? FoundRows.Kind.DELETED : FoundRows.Kind.CLEARED,
          isOwner ? "DELETE FROM " + table.sql() : update + "NULL",
          keys.areIn(column, session));
    }
  }

  private void rejectedLines(TableName table, Column raw) {
    String hash = session.dialect().sha256(Sql.text(keys.salt()) + " || " + raw.sql());
    Set<String> found = new HashSet<>();
    session.stream(
        "SELECT %1$s, %2$s FROM %3$s WHERE %1$s IS NOT NULL"
            .formatted(raw.sql(), hash, table.sql()),
        header -> {},
        row -> {
          if (keys.areInLine(row.text(0))) {
            found.add(row.text(1));
          }
        });
    for (String list : HashedKeys.lists(found)) {
      add(table, FoundRows.Kind.DELETED, "DELETE FROM " + table.sql(), hash + " IN " + list);
    }
  }

  private List<String> conditions(Column column) {
    return HashedKeys.fits(column.type())
        ? List.of(keys.areIn(column, session))
        : elementConditions(column).stream().map(isKey -> anyElement(column, isKey)).toList();
  }

  private List<String> elementConditions(Column column) {
    return column.type() instanceof SqlType.ArrayOf array && HashedKeys.fits(array.element())
        ? keys.areInListed("__key", array.element(), session)
        : List.of();
  }

  private String anyElement(Column array, String isKey) {
    return session.dialect().length(session.dialect().filter(array.sql(), "__key", isKey)) + " > 0";
  }

  private void add(TableName table, FoundRows.Kind kind, String statement, String condition) {
    long rows = count(table, condition);
    if (rows > 0) {
      removals.add(new Removal(table, kind, rows, statement + Sql.where(condition)));
    }
  }

  private long count(TableName table, String condition) {
    return session
        .query("SELECT count(*) FROM " + table.sql() + Sql.where(condition))
        .get(0)
        .number(0);
  }

  private String fix() {
    return project.places().isEnvironment()
        ? "run the environment again, or drop it with: grainline maintain --drop-env "
            + project.places().environmentName()
        : "enable the model or source and erase again, or drop its tables with: grainline maintain --prune";
  }
}

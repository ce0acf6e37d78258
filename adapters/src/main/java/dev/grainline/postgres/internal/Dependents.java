package dev.grainline.postgres.internal;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import dev.grainline.postgres.internal.Relations.Relation;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * PostgreSQL ties a view to the very table that it was made on. This takes the views off a relation
 * while that is replaced, and makes them again in the same transaction.
 */
final class Dependents {
  private final Transactions connection;

  /** What is to be put back, the last first. */
  private final Deque<SavedRelation> released = new ArrayDeque<>();

  /** The columns that each changed relation had. */
  private final Map<TableName, List<Column>> before = new LinkedHashMap<>();

  private boolean isChanging;

  Dependents(Transactions connection) {
    this.connection = connection;
  }

  /** Makes a change, within which views may be released, and puts them back at its end. */
  void change(Runnable work) {
    if (isChanging) {
      work.run();
      return;
    }
    connection.exclusively(
        () -> {
          isChanging = true;
          try {
            work.run();
            while (!released.isEmpty()) {
              restore(released.pop());
            }
          } finally {
            isChanging = false;
            released.clear();
            before.clear();
          }
        });
  }

  /** Drops the views on a relation that can be made again as they are. Others stay. */
  void release(Relation relation) {
    Relations relations = connection.relations();
    List<Relation> views = relations.dependents(relation);
    if (!views.isEmpty()) {
      before.putIfAbsent(relation.name(), relations.columns(relation.name()).orElse(List.of()));
    }
    for (Relation view : views) {
      if (!relations.isPinned(view)) {
        released.push(SavedRelation.of(connection.link(), view, true));
        connection.quietly("DROP " + view.sql());
      }
    }
  }

  /** Drops a relation. One that has its name at the end of the change gets its grants. */
  void drop(Relation relation) {
    release(relation);
    released.push(SavedRelation.of(connection.link(), relation, false));
    connection.execute("DROP " + relation.sql());
  }

  /** A view that has been released, and is now dropped for good, is not made again. */
  void forget(TableName view) {
    released.removeIf(saved -> saved.name().equals(view) && !saved.definition().isEmpty());
  }

  private void restore(SavedRelation saved) {
    Relations relations = connection.relations();
    if (!saved.definition().isEmpty() && relations.find(saved.name()).isEmpty()) {
      try {
        connection.tentatively(() -> connection.quietly(saved.create()));
      } catch (EngineException e) {
        if (e.fault() != Fault.STATEMENT) {
          throw e;
        }
        if (!saved.isModel()) {
          throw refusal(saved, e.getMessage().lines().findFirst().orElse(""));
        }
        refuseForLostColumns();
        connection.quietly(saved.createStale());
      }
    }
    relations.find(saved.name()).ifPresent(heir -> saved.passOn(connection, heir));
  }

  /** A model's view is made again later, which is too late to refuse for a user's view on it. */
  private void refuseForLostColumns() {
    before.forEach(
        (table, columns) ->
            connection
                .relations()
                .columns(table)
                .ifPresent(
                    now -> {
                      for (Column column : columns) {
                        String name = LongNames.shorten(column.name());
                        for (SavedRelation view : released) {
                          if (!view.isModel()
                              && view.reads().contains(name)
                              && Column.find(now, column.name()).isEmpty()) {
                            throw refusal(
                                view,
                                "it reads the column " + quote(column.name()) + ", which would go");
                          }
                        }
                      }
                    }));
  }

  private EngineException refusal(SavedRelation view, String reason) {
    String changed = before.keySet().stream().map(TableName::toString).collect(joining(" and "));
    return new EngineException(
        Fault.STATEMENT,
        "%s is left as it was, since the view %s would not work: %s\nchange or drop that view, or keep what it needs in the model"
            .formatted(changed, view.name(), reason),
        view.create(),
        null);
  }
}

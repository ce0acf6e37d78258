package dev.grainline.maintenance;

import dev.grainline.engine.Session;
import dev.grainline.ingest.Sources;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A table or view that Grainline made in the target.
 *
 * @param owner the model or source that it is kept for, under its latest known name; the ledger and
 *     its like have none
 */
public record Holding(TableName table, Optional<Ref> owner, Role role) {
  private static final Pattern INTERNAL = Pattern.compile("([a-z]+)\\d*_(source|model)_(.+)");
  private static final Set<String> SHARED = Set.of("ledger", "imports", "erased");

  /** What it holds. */
  public enum Role {
    VIEW,
    /** Rows that were computed or imported. */
    ROWS,
    /** What was seen of an input that has changed since: observations, and captured changes. */
    OBSERVATIONS
  }

  /** All that exist, the views before what they read. */
  public static List<Holding> all(Warehouse warehouse, Session session) {
    Map<String, List<TableName>> bySchema = new HashMap<>();
    Function<String, List<TableName>> tables =
        schema -> bySchema.computeIfAbsent(schema, session::tables);
    Predicate<Holding> exists =
        each ->
            tables.apply(each.table.schema()).stream().anyMatch(each::isAt)
                || session.exists(each.table);
    List<Holding> found = new ArrayList<>();
    warehouse.states().all().forEach((key, state) -> found.addAll(ofModel(key, state, session)));
    Places places = warehouse.project().places();
    for (TableName table : tables.apply(places.internalSchema())) {
      Matcher name = INTERNAL.matcher(table.name());
      if (SHARED.contains(table.name())) {
        found.add(new Holding(table, Optional.empty(), Role.ROWS));
      } else if (name.matches()) {
        Ref owner = owner(warehouse, new Ref(name.group(2).equals("source"), name.group(3)));
        boolean isObserved = List.of("observed", "log").contains(name.group(1));
        if (name.group(1).equals("import")) {
          Sources.rejectsTable(places, owner, session)
              .ifPresent(rejects -> found.add(new Holding(rejects, Optional.of(owner), Role.ROWS)));
        }
        found.add(
            new Holding(table, Optional.of(owner), isObserved ? Role.OBSERVATIONS : Role.ROWS));
      }
    }
    return found.stream().filter(exists).toList();
  }

  /** Whether its owner is in the project: enabled, disabled, or as a model's former name. */
  public boolean isClaimed(Project project) {
    return owner.map(ref -> isClaimed(project, ref)).orElse(true);
  }

  static boolean isClaimed(Project project, Ref ref) {
    return project.has(ref)
        || project.disabled().contains(ref)
        || project.models().stream()
            .flatMap(model -> model.declared().find(ModelKeys.RENAMED_FROM).stream())
            .anyMatch(former -> Ref.model(former).equals(ref));
  }

  boolean isAt(TableName other) {
    return table.toString().equalsIgnoreCase(other.toString());
  }

  private static List<Holding> ofModel(Ref key, NodeState state, Session session) {
    if (state.published().isEmpty()) {
      return List.of();
    }
    Published published = state.published().get();
    Optional<Ref> owner = Optional.of(States.ownerOf(key));
    List<Holding> own = new ArrayList<>();
    if (published.form() == Timing.Form.VIEW || published.form() == Timing.Form.CURRENT) {
      own.add(new Holding(published.table(), owner, Role.VIEW));
    }
    if (published.form() != Timing.Form.VIEW) {
      own.add(new Holding(published.storage(), owner, Role.ROWS));
      Holding rejects =
          new Holding(published.table().withSuffix(RejectsNode.SUFFIX), owner, Role.ROWS);
      if (RejectsNode.beside(published.table(), session).isPresent()) {
        own.add(rejects);
      }
    }
    return own;
  }

  /** A model's internal tables keep its first name, and an engine may fold that to lower case. */
  private static Ref owner(Warehouse warehouse, Ref named) {
    Stream<Ref> known =
        Stream.concat(
            warehouse.states().all().keySet().stream(),
            warehouse.project().graph().order().stream());
    return known
        .filter(
            ref -> warehouse.states().identity(ref).toString().equalsIgnoreCase(named.toString()))
        .findFirst()
        .orElse(named);
  }
}

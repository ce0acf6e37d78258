package dev.grainline.project.internal;

import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Location;
import dev.grainline.ingest.internal.SourceColumns;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.sql.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the wrong column names of a whole project, with no warehouse. */
public final class ColumnChecks {
  private ColumnChecks() {}

  /**
   * What is sure as errors; and as warnings, what would be if no source changed since the last run.
   */
  public static List<Diagnostic> of(Project project) {
    ProjectColumns columns = project.columns();
    columns.traceAll();
    List<Ref> loaded = project.graph().order().stream().filter(project::has).toList();
    List<Diagnostic> found = new ArrayList<>();
    loaded.forEach(ref -> found.addAll(columns.problems(ref)));

    Map<Ref, List<Column>> seen = new HashMap<>();
    for (SourceNode source : project.sources()) {
      if (!columns.of(source.ref()).isComplete()) {
        new SeenColumns(project)
            .of(source.declared())
            .ifPresent(own -> seen.put(source.ref(), withDeclared(source, own)));
      }
    }
    ProjectColumns hinted = columns.over(node -> Optional.ofNullable(seen.get(node.ref())));
    Set<Ref> reached = Flow.union(seen.keySet(), project.graph().descendants(seen.keySet()));
    Set<Location> reported =
        found.stream().map(Diagnostic::at).collect(Collectors.toCollection(HashSet::new));
    for (Ref ref : loaded.stream().filter(reached::contains).toList()) {
      for (Diagnostic hint : hinted.problems(ref)) {
        if (reported.add(hint.at())) {
          found.add(
              Diagnostic.warning(
                  hint.at(),
                  hint.message() + ", going by the sources as the last run saw them",
                  hint.fix()));
        }
      }
    }
    return found;
  }

  /** A column that has been declared since may be another name for one that was seen. */
  private static List<Column> withDeclared(SourceNode source, List<Column> seen) {
    return Stream.concat(
            seen.stream(),
            SourceColumns.declared(source.declared()).stream()
                .filter(column -> !column.isAmong(Column.names(seen))))
        .toList();
  }
}

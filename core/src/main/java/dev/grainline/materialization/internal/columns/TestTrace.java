package dev.grainline.materialization.internal.columns;

import dev.grainline.check.Check;
import dev.grainline.check.Subject;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.model.Keys;
import dev.grainline.model.Reference;
import dev.grainline.sql.Sql;
import dev.grainline.template.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the columns that tests and descriptions name. */
public final class TestTrace {
  private static final String TESTED = "tested";

  private TestTrace() {}

  /**
   * The wrong names in a node's tests; and as warnings, the columns that it describes and lacks.
   */
  public static List<Diagnostic> problems(Node node, Surroundings surroundings) {
    Tracer tracer = new Tracer(node, surroundings, false);
    Flow rows = surroundings.columns(node);
    if (node.timing().form() == Timing.Form.CURRENT) {
      // Its tests judge the versions that it shows the current ones of.
      rows =
          rows.listing(
              Versions.VALIDITY.stream().map(name -> TracedColumn.of(name, List.of())).toList());
    }
    for (Check check : Stream.concat(node.checks().stream(), node.lateChecks().stream()).toList()) {
      if (check
              .column()
              .flatMap(node.declared()::column)
              .filter(column -> column.has(Keys.TYPE))
              .isEmpty()
          || rows.find(check.column().orElseThrow()).isPresent()) {
        use(tracer, rows, check);
      }
    }
    List<Diagnostic> problems = new ArrayList<>(tracer.problems);
    for (Named<Settings> column : node.declared().columns()) {
      Diagnostic unknown =
          rows.find(column.name()).isPresent()
              ? null
              : Tracer.unknown(rows, column.name(), column.at());
      if (unknown != null && !column.value().has(Keys.TYPE) && !problems.contains(unknown)) {
        problems.add(Diagnostic.warning(unknown.at(), unknown.message(), unknown.fix()));
      }
    }
    return problems;
  }

  /** Uses all that a test reads. */
  static void use(Tracer tracer, Flow rows, Check check) {
    for (String name :
        Stream.concat(check.column().stream(), check.rule().columns().stream())
            .distinct()
            .toList()) {
      Location at =
          tracer.node.declared().columns().stream()
              .filter(column -> check.column().isPresent() && column.name().equals(name))
              .map(Named::at)
              .findFirst()
              .orElse(check.at());
      if (rows.find(name).isEmpty() && check.column().isPresent()) {
        tracer.require(rows, name, at);
        return;
      }
      tracer.use(List.of(tracer.require(rows, name, at)));
    }
    for (Reference other : check.references()) {
      tracer.use(
          tracer.require(
              tracer.relation(tracer.surroundings.node(other.ref())),
              check.referencedColumns(),
              other.at()));
    }
    for (Template written : check.templates()) {
      Template sql = withColumn(written, check);
      if (check.isQuery()) {
        tracer.useAll(new SqlTrace(tracer, sql, Optional.of(rows)).result());
      } else {
        Flow judged = rows.listing(List.of(TracedColumn.of(Subject.PARTITION, List.of())));
        if (check.needsHistory()) {
          // Its filter sees the partition that deletes, also in a table that has no ds.
          judged = judged.listing(List.of(TracedColumn.of(TimeSql.DS, List.of())));
        }
        tracer.use(List.of(tracer.value(judged, TESTED, "__passes", sql)));
      }
    }
  }

  private static Template withColumn(Template sql, Check check) {
    return new Template(
        sql.parts().stream()
            .map(
                part ->
                    part instanceof Template.Hole hole
                            && hole.kind() == Template.Kind.COLUMN
                            && check.column().isPresent()
                        ? new Template.Code(Sql.quote(check.column().get()), part.at())
                        : part)
            .toList(),
        sql.at());
  }
}

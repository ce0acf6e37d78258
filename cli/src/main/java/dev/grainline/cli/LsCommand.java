package dev.grainline.cli;

import static dev.grainline.sql.SqlType.Simple.VARCHAR;

import dev.grainline.api.Grainline;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Row;
import dev.grainline.graph.Vertex;
import dev.grainline.materialization.Node;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "List models, a name a line.",
    description =
        "With --format, also each one's kind, partition size, owner, tags, inputs and file.",
    footer = {
      "  grainline ls -s source:bookings+",
      "  grainline ls -s tag:finance,+revenue --format json"
    })
final class LsCommand extends ProjectCommand {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("name", VARCHAR),
          new Column("kind", VARCHAR),
          new Column("partition", VARCHAR),
          new Column("owner", VARCHAR),
          new Column("tags", new SqlType.ArrayOf(VARCHAR)),
          new Column("inputs", new SqlType.ArrayOf(VARCHAR)),
          new Column("path", VARCHAR));

  @Mixin SelectionOptions selection = new SelectionOptions();
  @Mixin FormatOption format = new FormatOption();

  @Option(names = "--sources", order = 10, description = "Lists sources too, as source:NAME.")
  private boolean sources;

  @Override
  boolean connects() {
    return false;
  }

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    Project project = grainline.project();
    Set<Ref> selected = grainline.select(selection.get());
    List<Row> rows =
        project.graph().vertices().stream()
            .filter(vertex -> selected.contains(vertex.ref()))
            .filter(vertex -> sources || !vertex.ref().isSource())
            .map(vertex -> row(project, vertex))
            .toList();
    format
        .given()
        .ifPresentOrElse(
            chosen -> chosen.print(console, COLUMNS, rows),
            () -> rows.forEach(row -> console.println(row.text(0))));
    return Outcome.DONE;
  }

  private static Row row(Project project, Vertex vertex) {
    Node node = project.node(vertex.ref());
    return Row.of(
        selector(vertex.ref()),
        node.kindName(),
        node.calendar().map(calendar -> calendar.size().toString()).orElse("none"),
        vertex.owner().orElse(null),
        vertex.tags(),
        project.graph().parents(vertex.ref()).stream().map(LsCommand::selector).toList(),
        vertex.path());
  }

  private static String selector(Ref ref) {
    return (ref.isSource() ? "source:" : "") + ref.name();
  }
}

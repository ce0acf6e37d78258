package dev.grainline.cli;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.sql.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    header = "Preview the rows of a model or a source.",
    footer = {
      "  grainline show revenue",
      "  grainline show source:bookings --limit 5 --where \"status = 'cancelled'\"",
      "  grainline show bookings__rejects"
    })
final class ShowCommand extends EnvironmentCommand {
  @Mixin FormatOption format = new FormatOption();

  @Parameters(
      paramLabel = "NAME",
      description = "A model or a source; source:NAME where a model has the same name.")
  private String name = "";

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Converters.Positive.class,
      order = 10,
      description = "How many rows. Default: 20.")
  private int limit = 20;

  @Option(names = "--where", paramLabel = "CONDITION", order = 11, description = "A SQL filter.")
  private @Nullable String where;

  @Override
  Outcome execute(Project project, Console console) {
    String filter = where == null ? "" : " WHERE " + Sql.group(where);
    String sql = "SELECT * FROM {{" + relation(project, name) + "}} t" + filter + " LIMIT " + limit;
    return printQuery(project, sql, format.orTable(), console);
  }

  /** The model, source or table of rejects that a user names. */
  static Ref relation(Project project, String name) {
    String suffix = name.endsWith("__rejects") ? "__rejects" : "";
    String base = name.substring(0, name.length() - suffix.length());
    List<Ref> known = project.graph().order();
    Ref owner =
        Ref.parse(base.replaceFirst("^source:", "source."))
            .map(List::of)
            .orElse(List.of(Ref.model(base), Ref.source(base)))
            .stream()
            .filter(known::contains)
            .findFirst()
            .orElseThrow(
                () ->
                    GrainlineException.invalid(
                        "there is no model or source \"%s\": %s"
                            .formatted(
                                base,
                                Suggestions.fix(base, known.stream().map(Ref::name).toList()))));
    return new Ref(owner.isSource(), owner.name() + suffix);
  }
}

package dev.grainline.cli.internal.lsp;

import static java.util.stream.Collectors.joining;

import dev.grainline.additivity.Additivity;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Inference;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.model.Keys;
import dev.grainline.model.Ref;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where the name at one place is defined, where else it is used, and what is known of it. */
final class Navigation {
  private static final Pattern MACRO = Pattern.compile("\\{\\{\\s*>\\s*([\\p{L}\\p{N}_/-]+)");

  private final Snapshot snapshot;
  private final Document document;
  private final int offset;
  private final ColumnIndex index;

  Navigation(Snapshot snapshot, Document document, int offset) {
    this.snapshot = snapshot;
    this.document = document;
    this.offset = offset;
    this.index = new ColumnIndex(snapshot);
  }

  List<Stretch> definition() {
    Optional<RelationName> relation = RelationName.at(document, offset);
    if (relation.isPresent()) {
      return fileOf(relation.get().ref());
    }
    Optional<String> macro = macroFile();
    if (macro.isPresent()) {
      return List.of(Stretch.startOf(macro.get()));
    }
    return index
        .at(document, offset)
        .map(mention -> definition(mention.symbol()))
        .orElse(List.of());
  }

  private List<Stretch> definition(Symbol symbol) {
    if (!(symbol instanceof Symbol.OfRelation column)) {
      return List.of(((Symbol.Local) symbol).alias());
    }
    List<Symbol.OfRelation> ancestry = index.ancestry(column);
    for (Symbol.OfRelation each : ancestry) {
      for (Mention.Role role :
          List.of(Mention.Role.DEFINES, Mention.Role.PASSES, Mention.Role.DESCRIBES)) {
        List<Stretch> places = index.places(each, role);
        if (!places.isEmpty()) {
          return places;
        }
      }
    }
    return fileOf(ancestry.get(ancestry.size() - 1).relation());
  }

  /** A model that has both files is led to by its YAML. */
  private List<Stretch> fileOf(Ref ref) {
    return snapshot.files().paths(ref).stream()
        .sorted(Comparator.comparing(path -> !Document.isYaml(path)))
        .limit(1)
        .map(Stretch::startOf)
        .toList();
  }

  private Optional<String> macroFile() {
    return MACRO
        .matcher(document.text())
        .results()
        .filter(call -> call.start() <= offset && offset <= call.end())
        .findFirst()
        .flatMap(
            call ->
                snapshot.files().list("macros").stream()
                    .filter(path -> path.endsWith("/" + call.group(1) + ".sql"))
                    .findFirst());
  }

  /** On no name, they are the references to the file's own model. */
  List<Stretch> references(boolean withDefinition) {
    Optional<RelationName> relation = RelationName.at(document, offset);
    Optional<Mention> column = relation.isPresent() ? Optional.empty() : index.at(document, offset);
    if (column.isPresent()) {
      Symbol symbol = column.get().symbol();
      return index.everywhere(symbol, document).stream()
          .filter(each -> withDefinition || each.role() != Mention.Role.DEFINES)
          .map(Mention::at)
          .distinct()
          .toList();
    }
    return relation
        .map(RelationName::ref)
        .or(() -> Document.owner(document.path()))
        .map(
            ref ->
                Stream.concat(
                        withDefinition ? fileOf(ref).stream() : Stream.empty(),
                        snapshot.files().documents().stream()
                            .flatMap(each -> RelationName.in(each).stream())
                            .filter(name -> name.ref().equals(ref))
                            .map(RelationName::at))
                    .toList())
        .orElse(List.of());
  }

  /** As Markdown. */
  Optional<String> hover() {
    Optional<RelationName> relation = RelationName.at(document, offset);
    if (relation.isPresent()) {
      return snapshot.known(relation.get().ref()).map(Navigation::describe);
    }
    return macroFile()
        .map(path -> "````sql\n" + snapshot.files().document(path).text().strip() + "\n````")
        .or(() -> index.at(document, offset).map(this::describe));
  }

  private static String describe(Snapshot.Known known) {
    Node node = known.node();
    List<String> lines = new ArrayList<>();
    lines.add(
        code(node.ref().toString())
            + ": "
            + node.kindName()
            + node.calendar().map(calendar -> ", by the " + calendar.size()).orElse(""));
    node.declared().settings().find(Keys.DESCRIPTION).map(Navigation::plain).ifPresent(lines::add);
    grain(node).ifPresent(grain -> lines.add("Grain: " + grain));
    lines.add(
        known.columns().columns().stream()
            .map(
                column ->
                    "- "
                        + code(column.name())
                        + column.type().map(type -> " " + plain(type.toString())).orElse(""))
            .collect(joining("\n")));
    if (!known.columns().isNamed()) {
      lines.add("It may have other columns, which only a run can tell.");
    }
    return String.join("\n\n", lines);
  }

  private String describe(Mention mention) {
    String name = document.text(mention.at());
    if (!(mention.symbol() instanceof Symbol.OfRelation column)) {
      return heading(name, mention.type());
    }
    Optional<Snapshot.Known> known = snapshot.known(column.relation());
    List<String> lines = new ArrayList<>();
    lines.add(
        heading(
            column.relation() + "." + name,
            mention
                .type()
                .or(
                    () ->
                        known
                            .flatMap(each -> each.columns().listed(name))
                            .flatMap(TracedColumn::type))));
    index.ancestry(column).stream()
        .flatMap(
            each ->
                snapshot
                    .known(each.relation())
                    .flatMap(holder -> holder.node().declared().column(name))
                    .flatMap(keys -> keys.find(Keys.DESCRIPTION))
                    .stream())
        .findFirst()
        .map(Navigation::plain)
        .ifPresent(lines::add);
    known.ifPresent(
        each -> {
          grain(each.node())
              .ifPresent(grain -> lines.add("Grain of " + code(each.node().name()) + ": " + grain));
          new Additivity(unused -> Inference.of(each.node()))
              .describe(column.relation(), name)
              .map(Navigation::plain)
              .ifPresent(lines::add);
        });
    return String.join("\n\n", lines);
  }

  private static String heading(String name, Optional<SqlType> type) {
    return code(name) + ": " + type.map(known -> code(known.toString())).orElse("type unknown");
  }

  private static Optional<String> grain(Node node) {
    return !(node instanceof ModelNode model)
        ? Optional.empty()
        : model
            .key()
            .map(
                key ->
                    Stream.concat(
                            key.stream(),
                            model.timing().form() == Timing.Form.PARTITIONED
                                ? Stream.of(TimeSql.DS)
                                : Stream.empty())
                        .distinct()
                        .map(Navigation::code)
                        .collect(joining(", ")));
  }

  private static String code(String text) {
    return "`" + text.replace('`', '\'') + "`";
  }

  /** A description is text, so it makes no link, picture or markup. */
  private static String plain(String text) {
    return text.strip().replaceAll("[\\\\`*\\[\\]<>]", "\\\\$0");
  }
}

package dev.grainline.template;

import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.Location;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.model.Ref;
import dev.grainline.sql.Value;
import dev.grainline.template.internal.RelationColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One call of a built-in macro. Its SQL is put together as text, in which a mark stands for each
 * piece that the user wrote, so that those keep their places and their holes.
 */
final class StandardCall {
  private static final Pattern MARK = Pattern.compile("\\x00(\\d+)\\x00");

  /** An item of a list, or an argument that is no list. It has a value if a var's list gave it. */
  record Item(List<Template.Part> parts, Optional<Value> value) {
    String text() {
      return parts.stream()
          .map(part -> part instanceof Template.Code code ? code.text() : part.toString())
          .collect(joining())
          .strip();
    }

    /** The text, without the quotes of a name or a string. */
    String word() {
      return value
          .map(Value::raw)
          .orElseGet(() -> text().replaceFirst("(?s)^([\"'])(.*)\\1$", "$2"));
    }
  }

  record Argument(List<Item> items, Location at) {}

  private final String name;
  private final Map<String, Argument> arguments;
  private final RelationColumns columns;
  private final Location at;
  private final List<List<Template.Part>> pieces = new ArrayList<>();

  StandardCall(String name, Map<String, Argument> arguments, RelationColumns columns, Location at) {
    this.name = name;
    this.arguments = arguments;
    this.columns = columns;
    this.at = at;
  }

  /** The relation that some text names, with or without the braces of a tag. */
  static Optional<Ref> relation(List<Template.Part> parts) {
    return Ref.parse(new Item(parts, Optional.empty()).word().replaceFirst("^\\{\\{(.*)}}$", "$1"));
  }

  static TemplateException unknownColumns(Ref relation, Location at) {
    return new TemplateException(
        at,
        "the columns of " + relation + " are not known",
        "check its name; a source that is a table must list its columns, and a model must have SQL that is understood");
  }

  String name() {
    return name;
  }

  /** Refuses any argument but these. */
  void takes(List<String> known) {
    arguments.forEach(
        (given, argument) -> {
          if (!known.contains(given)) {
            throw new TemplateException(
                argument.at(),
                "the macro \"" + name + "\" has no argument \"" + given + "\"",
                Suggestions.fix(given, known));
          }
        });
  }

  boolean has(String argument) {
    return arguments.containsKey(argument);
  }

  /** The items of an argument that must have some. */
  List<Item> items(String argument) {
    List<Item> items = itemsIfAny(argument);
    if (items.isEmpty()) {
      throw refusal(
          "the macro \"" + name + "\" needs the argument \"" + argument + "\"",
          "pass a value for " + argument);
    }
    return items;
  }

  List<Item> itemsIfAny(String argument) {
    Argument given = arguments.get(argument);
    return given == null ? List.of() : given.items();
  }

  Item item(String argument) {
    if (items(argument).size() > 1) {
      throw refusal(
          "the argument \"" + argument + "\" takes one value", "write it with no brackets");
    }
    return items(argument).get(0);
  }

  /** An argument as SQL. */
  String sql(String argument) {
    return sql(item(argument));
  }

  String sql(Item item) {
    return mark(item.parts());
  }

  /** An argument that is a name or a word, or else the default. */
  String word(String argument, String usual) {
    return has(argument) ? item(argument).word() : usual;
  }

  String choice(String argument, List<String> choices) {
    String word = item(argument).word().toLowerCase(Locale.ROOT);
    if (!choices.contains(word)) {
      throw refusal(
          "\"" + word + "\" is no " + argument + " of " + name, Suggestions.fix(word, choices));
    }
    return word;
  }

  Ref relation(Item item) {
    return relation(item.parts())
        .orElseThrow(
            () ->
                refusal(
                    "\"" + item.text() + "\" is no model or source",
                    "write ref.NAME or source.NAME"));
  }

  /** The tag of a relation. */
  String tag(Ref relation) {
    return mark(
        List.of(
            new Template.Hole(
                relation.isSource() ? Template.Kind.SOURCE : Template.Kind.REF,
                relation.name(),
                at)));
  }

  List<RelationColumns.Listed> columns(Ref relation) {
    return columns.of(relation).orElseThrow(() -> unknownColumns(relation, at));
  }

  TemplateException refusal(String message, String fix) {
    return new TemplateException(at, message, fix);
  }

  /** The macro's SQL, with the user's pieces in the places of their marks. */
  List<Template.Part> parts(String sql) {
    List<Template.Part> parts = new ArrayList<>();
    int from = 0;
    for (Matcher mark = MARK.matcher(sql); mark.find(); from = mark.end()) {
      parts.add(new Template.Code(sql.substring(from, mark.start()), at));
      parts.addAll(pieces.get(Integer.parseInt(mark.group(1))));
    }
    parts.add(new Template.Code(sql.substring(from), at));
    return parts;
  }

  private String mark(List<Template.Part> piece) {
    pieces.add(piece);
    return "\0" + (pieces.size() - 1) + "\0";
  }
}

package dev.grainline.template;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.model.Ref;
import dev.grainline.sql.Value;
import dev.grainline.template.internal.RelationColumns;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** One template being expanded: everything but its holes is written out. */
final class Expansion {
  private static final String COLUMNS = ".columns";
  private static final int DEEPEST_MACRO = 32;
  private static final int DEEPEST = 400;
  private static final int MOST_CHARACTERS = 5_000_000;
  private static final int MOST_STEPS = 1_000_000;

  private final Templates templates;
  private final TagResolver names;
  private final Location start;
  private final Diagnostics diagnostics;
  private final List<Template.Part> parts = new ArrayList<>();
  private final Deque<String> calls = new ArrayDeque<>();
  private long characters;
  private int steps;
  private int depth;

  Expansion(Templates templates, TagResolver names, Location start, Diagnostics diagnostics) {
    this.templates = templates;
    this.names = names;
    this.start = start;
    this.diagnostics = diagnostics;
  }

  Template of(List<TemplateNode> nodes) {
    return finish(() -> expand(nodes, Scope.TOP, false));
  }

  Template ofCall(String macro, List<TemplateNode.Passed<Scope.Binding>> arguments) {
    return finish(() -> call(macro, arguments, start, false));
  }

  private Template finish(Runnable expansion) {
    try {
      expansion.run();
      return new Template(List.copyOf(parts), start);
    } catch (TemplateException refusal) {
      diagnostics.add(refusal.diagnostic());
      return new Template(List.of(), start);
    }
  }

  private void expand(List<TemplateNode> nodes, Scope scope, boolean isQuoted) {
    steps += nodes.size() + 1;
    if (steps > MOST_STEPS || ++depth > DEEPEST) {
      throw tooLarge("1,000,000 pieces, or " + DEEPEST + " levels of sections and arguments");
    }
    for (TemplateNode node : nodes) {
      if (node instanceof TemplateNode.Plain plain) {
        write(plain.text(), plain.at());
      } else if (node instanceof TemplateNode.Variable variable) {
        print(variable, scope, isQuoted || variable.isQuoted());
      } else if (node instanceof TemplateNode.Listed list) {
        expand(list.text(), scope, isQuoted);
      } else if (node instanceof TemplateNode.Block block) {
        section(block, scope, isQuoted);
      } else if (node instanceof TemplateNode.Call call) {
        List<TemplateNode.Passed<Scope.Binding>> arguments = new ArrayList<>();
        for (TemplateNode.Passed<List<TemplateNode>> each : call.arguments()) {
          arguments.add(
              new TemplateNode.Passed<>(
                  each.name(),
                  new Scope.Argument(each.value(), scope, Optional.empty()),
                  each.at()));
        }
        call(call.macro(), arguments, call.at(), isQuoted || call.isQuoted());
      }
    }
    depth--;
  }

  private void print(TemplateNode.Variable tag, Scope scope, boolean isQuoted) {
    Template.Hole hole = names.hole(tag.name(), tag.at(), scope).orElse(null);
    if (hole != null) {
      if (isQuoted) {
        diagnostics.error(
            tag.at(),
            hole + " is inside quotes, but renders as SQL, not as text",
            "write " + hole + " with no quotes around it" + asText(hole));
      }
      parts.add(hole);
      return;
    }
    Scope.Binding binding =
        names.find(tag.name(), tag.at(), scope, isQuoted, diagnostics).orElse(null);
    if (binding instanceof Scope.Argument argument) {
      expand(argument.text(), argument.scope(), isQuoted);
    } else if (binding instanceof Scope.Data data) {
      Value value = data.value();
      if (isQuoted && !tag.isRaw() && value.literal().contains("'")) {
        diagnostics.error(
            tag.at(),
            "{{" + tag.name() + "}} is inside quotes, but brings its own",
            "remove the quotes, or write {{{" + tag.name() + "}}} for the raw text");
      }
      write(tag.isRaw() || isQuoted ? value.raw() : value.literal(), tag.at());
    }
  }

  private static String asText(Template.Hole hole) {
    boolean isTime = hole.kind() == Template.Kind.DS || hole.kind() == Template.Kind.NEXT_DS;
    return isTime ? "; for text, CAST(" + hole + " AS varchar)" : "";
  }

  private void section(TemplateNode.Block block, Scope scope, boolean isQuoted) {
    Optional<Ref> listed = columnsOf(block, scope);
    if (listed.isPresent()) {
      repeat(
          block,
          loop(
              columns(listed.get(), block.at()).stream()
                  .map(column -> namesOf(column, block.at()))
                  .toList(),
              scope),
          scope,
          isQuoted);
      return;
    }
    if (names.hole(block.name(), block.at(), scope).isPresent()) {
      diagnostics.error(
          block.at(),
          "a section cannot depend on " + block.name(),
          "use a var, an engine's name or a macro's argument");
      return;
    }
    Optional<Scope.Binding> binding =
        names.isOmittedArgument(block.name(), scope)
            ? Optional.of(new Scope.Data(new Value.Null()))
            : names.find(block.name(), block.at(), scope, diagnostics);
    if (binding.isEmpty()) {
      return;
    }
    Optional<List<Scope.Binding>> items = names.items(binding.get());
    Optional<Value> value = names.value(binding.get());
    boolean loopsOverText = value.isEmpty() && items.isPresent() && usesItem(block.body(), scope);
    repeat(
        block,
        loopsOverText
            ? loop(items.orElseThrow().stream().map(item -> Map.of(".", item)).toList(), scope)
            : turns(value.orElseGet(() -> flag(binding.get())), scope),
        scope,
        isQuoted);
  }

  /**
   * Whether a section's body is a loop's, so that the section does more than ask for an argument.
   */
  private boolean usesItem(List<TemplateNode> body, Scope scope) {
    for (TemplateNode node : body) {
      if ((node instanceof TemplateNode.Variable tag && tag.name().equals("."))
          || (node instanceof TemplateNode.Listed list && usesItem(list.text(), scope))
          || (node instanceof TemplateNode.Call call
              && call.arguments().stream().anyMatch(each -> usesItem(each.value(), scope)))
          || (node instanceof TemplateNode.Block inner
              && (List.of("first", "last").contains(inner.name())
                  || (!isLoop(inner, scope) && usesItem(inner.body(), scope))))) {
        return true;
      }
    }
    return false;
  }

  private boolean isLoop(TemplateNode.Block block, Scope scope) {
    return !block.isInverted()
        && (columnsOf(block, scope).isPresent()
            || names
                .find(block.name(), block.at(), scope, new Diagnostics())
                .flatMap(names::items)
                .isPresent());
  }

  /**
   * The relation of a section such as {@code ref.orders.columns}, or of {@code argument.columns}.
   */
  private Optional<Ref> columnsOf(TemplateNode.Block block, Scope scope) {
    if (!block.name().endsWith(COLUMNS)) {
      return Optional.empty();
    }
    String owner = block.name().substring(0, block.name().length() - COLUMNS.length());
    return Ref.parse(owner)
        .or(
            () ->
                Optional.ofNullable(scope.names().get(owner))
                    .flatMap(binding -> StandardCall.relation(written(binding, block.at()))));
  }

  private List<RelationColumns.Listed> columns(Ref relation, Location at) {
    return templates
        .columns()
        .of(relation)
        .orElseThrow(() -> StandardCall.unknownColumns(relation, at));
  }

  private static Map<String, Scope.Binding> namesOf(RelationColumns.Listed column, Location at) {
    return Map.of(
        ".",
            new Scope.Argument(
                List.of(new TemplateNode.Plain(quote(column.name()), at)),
                Scope.TOP,
                Optional.empty()),
        "name", new Scope.Data(new Value.Chars(column.name())),
        "type",
            new Scope.Data(column.type().<Value>map(Value.Chars::new).orElseGet(Value.Null::new)));
  }

  /** What a binding prints, kept apart from the rest. Data is raw text. */
  private List<Template.Part> written(Scope.Binding binding, Location at) {
    if (binding instanceof Scope.Data data) {
      return List.of(new Template.Code(data.value().raw(), at));
    }
    int from = parts.size();
    Scope.Argument argument = (Scope.Argument) binding;
    expand(argument.text(), argument.scope(), false);
    List<Template.Part> tail = parts.subList(from, parts.size());
    List<Template.Part> written = List.copyOf(tail);
    tail.clear();
    return written;
  }

  private void callStandard(
      String name, List<TemplateNode.Passed<Scope.Binding>> arguments, Location at) {
    Map<String, StandardCall.Argument> given = new LinkedHashMap<>();
    for (TemplateNode.Passed<Scope.Binding> argument : arguments) {
      List<StandardCall.Item> items =
          names.items(argument.value()).orElse(List.of(argument.value())).stream()
              .map(
                  item ->
                      new StandardCall.Item(
                          written(item, at),
                          item instanceof Scope.Data data
                              ? Optional.of(data.value())
                              : Optional.empty()))
              .toList();
      given.put(argument.name(), new StandardCall.Argument(items, argument.at()));
    }
    StandardCall call = new StandardCall(name, given, templates.columns(), at);
    for (Template.Part part : call.parts(StandardMacros.expand(call, templates.engine()))) {
      if (part instanceof Template.Code code) {
        write(code.text(), code.at());
      } else {
        parts.add(part);
      }
    }
  }

  private List<Scope> loop(List<Map<String, Scope.Binding>> items, Scope scope) {
    steps += items.size();
    return IntStream.range(0, items.size())
        .mapToObj(index -> scope.at(items.get(index), index == 0, index == items.size() - 1))
        .toList();
  }

  private void repeat(TemplateNode.Block block, List<Scope> turns, Scope scope, boolean isQuoted) {
    if (block.isInverted()) {
      turns = turns.isEmpty() ? List.of(scope) : List.of();
    }
    turns.forEach(turn -> expand(block.body(), turn, isQuoted));
  }

  /** An argument's text is true, unless it is empty or says false. */
  private static Value flag(Scope.Binding argument) {
    List<TemplateNode> text = ((Scope.Argument) argument).text();
    boolean saysFalse =
        text.size() == 1
            && text.get(0) instanceof TemplateNode.Plain plain
            && plain.text().equalsIgnoreCase("false");
    return new Value.Flag(!text.isEmpty() && !saysFalse);
  }

  /** The scope of each time that a section's body is written. */
  private List<Scope> turns(Value value, Scope scope) {
    if (value instanceof Value.Flag flag) {
      return flag.value() ? List.of(scope) : List.of();
    }
    if (value instanceof Value.Items list) {
      return loop(list.items().stream().map(Scope::namesOf).toList(), scope);
    }
    return TagResolver.isAny(value) ? List.of(scope.inside(value)) : List.of();
  }

  private void call(
      String name,
      List<TemplateNode.Passed<Scope.Binding>> arguments,
      Location at,
      boolean isQuoted) {
    if (templates.isStandard(name)) {
      callStandard(name, arguments, at);
      return;
    }
    Macro macro = templates.find(name, at, diagnostics).orElse(null);
    if (macro == null) {
      return;
    }
    if (calls.size() == DEEPEST_MACRO) {
      throw new TemplateException(
          at,
          "macros call each other more than " + DEEPEST_MACRO + " deep, the limit",
          "end the circle: " + calls.stream().distinct().collect(joining(", ")));
    }
    Map<String, Scope.Binding> bound = new HashMap<>();
    for (TemplateNode.Passed<Scope.Binding> argument : arguments) {
      bound.put(argument.name(), argument.value());
      if (!macro.mentioned().contains(argument.name())) {
        List<String> taken =
            macro.mentioned().stream()
                .filter(each -> !names.isBuiltIn(each) && !each.equals("."))
                .toList();
        diagnostics.error(
            argument.at(),
            "the macro \"" + name + "\" has no argument \"" + argument.name() + "\"",
            Suggestions.fix(argument.name(), taken));
        Suggestions.nearest(argument.name(), taken)
            .ifPresent(meant -> bound.putIfAbsent(meant, argument.value()));
      }
    }
    calls.addLast(name);
    Scope.Invocation invocation = new Scope.Invocation(name, macro, at);
    expand(macro.body(), new Scope(bound, Optional.of(invocation)), isQuoted);
    calls.removeLast();
  }

  private void write(String sql, Location at) {
    characters += sql.length();
    if (characters > MOST_CHARACTERS) {
      throw tooLarge("5,000,000 characters");
    }
    parts.add(new Template.Code(sql, at));
  }

  private TemplateException tooLarge(String limit) {
    return new TemplateException(
        start,
        "this SQL expands past the limit of " + limit,
        "shorten its loops and macros, or split the model");
  }
}

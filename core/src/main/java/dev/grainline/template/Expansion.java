package dev.grainline.template;

import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.sql.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** One template being expanded: everything but its holes is written out. */
final class Expansion {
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
    List<Scope> turns =
        turns(names.value(binding.get()).orElseGet(() -> flag(binding.get())), scope);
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
      int count = list.items().size();
      steps += count;
      return IntStream.range(0, count)
          .mapToObj(index -> scope.at(list.items().get(index), index == 0, index == count - 1))
          .toList();
    }
    boolean isEmpty = value instanceof Value.Null || value.raw().isEmpty();
    return isEmpty ? List.of() : List.of(scope.inside(value));
  }

  private void call(
      String name,
      List<TemplateNode.Passed<Scope.Binding>> arguments,
      Location at,
      boolean isQuoted) {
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

package dev.grainline.template;

import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.sql.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells what a tag's name stands for, and reports the names that stand for nothing. */
final class TagResolver {
  static final String LITERAL_BRACES =
      "{{ starts a tag even in a string; for literal braces, split them: '{' || '{1,2}}'";

  private static final String VAR = "var";
  private static final Map<String, Template.Kind> HOLES = new HashMap<>();
  private static final Set<Template.Kind> NAMED =
      Set.of(Template.Kind.REF, Template.Kind.SOURCE, Template.Kind.AS_OF);

  static {
    for (Template.Kind kind : Template.Kind.values()) {
      HOLES.put(kind.name().toLowerCase(Locale.ROOT), kind);
    }
  }

  private final Value vars;
  private final String engine;
  private final List<String> engines;

  TagResolver(Map<String, Value> vars, String engine, List<String> engines) {
    this.vars = new Value.Fields(Map.copyOf(vars));
    this.engine = engine;
    this.engines = List.copyOf(engines);
  }

  /** The hole that a name stands for, unless an argument or a loop has taken the name. */
  Optional<Template.Hole> hole(String name, Location at, Scope scope) {
    String head = Scope.head(name);
    Template.Kind kind = HOLES.get(head);
    if (kind == null) {
      return Optional.empty();
    }
    String rest = name.substring(Math.min(name.length(), head.length() + 1));
    boolean fits =
        NAMED.contains(kind)
            ? !rest.isEmpty()
            : name.equals(head) && !scope.names().containsKey(head);
    return fits ? Optional.of(new Template.Hole(kind, rest, at)) : Optional.empty();
  }

  /** Whether the name is an argument that the macro prints, and that this call left out. */
  boolean isOmittedArgument(String name, Scope scope) {
    return !scope.names().containsKey(name)
        && !isBuiltIn(name)
        && scope.call().filter(call -> call.macro().printed().contains(name)).isPresent();
  }

  /** What a name other than a hole's stands for, or nothing after reporting it. */
  Optional<Scope.Binding> find(String name, Location at, Scope scope, Diagnostics diagnostics) {
    return find(name, at, scope, false, diagnostics);
  }

  /** The same, for a tag that may be inside quotes, where its braces may be meant as text. */
  Optional<Scope.Binding> find(
      String name, Location at, Scope scope, boolean isQuoted, Diagnostics diagnostics) {
    String head = Scope.head(name);
    Scope.Binding binding = head.equals(VAR) ? builtIn(name) : scope.names().get(head);
    if (binding == null) {
      binding = builtIn(name);
    }
    if (binding == null) {
      reportUnknown(name, at, scope, isQuoted, diagnostics);
      return Optional.empty();
    }
    if (name.equals(head)) {
      return Optional.of(binding);
    }
    Value value = value(binding).orElseGet(Value.Null::new);
    String path = head;
    for (String field : name.substring(head.length() + 1).split("\\.", -1)) {
      Map<String, Value> fields = value instanceof Value.Fields map ? map.fields() : Map.of();
      value = fields.get(field);
      if (value == null) {
        reportMissing(path, field, fields.keySet(), at, diagnostics);
        return Optional.empty();
      }
      path += "." + field;
    }
    return Optional.of(new Scope.Data(value));
  }

  /** The data behind a binding; an argument that is just one tag has that tag's. */
  Optional<Value> value(Scope.Binding binding) {
    if (binding instanceof Scope.Data data) {
      return Optional.of(data.value());
    }
    Scope.Argument argument = (Scope.Argument) binding;
    if (argument.value().isEmpty()
        && argument.text().size() == 1
        && argument.text().get(0) instanceof TemplateNode.Variable tag) {
      return find(tag.name(), tag.at(), argument.scope(), new Diagnostics()).flatMap(this::value);
    }
    return argument.value();
  }

  boolean isBuiltIn(String head) {
    return HOLES.containsKey(head) || head.equals(VAR) || engines.contains(head);
  }

  private Scope.@Nullable Binding builtIn(String name) {
    if (name.startsWith(VAR + ".")) {
      return new Scope.Data(vars);
    }
    return engines.contains(name) ? new Scope.Data(new Value.Flag(name.equals(engine))) : null;
  }

  private static void reportMissing(
      String path, String field, Set<String> fields, Location at, Diagnostics diagnostics) {
    if (!path.equals(VAR)) {
      diagnostics.error(
          at, path + " has no field \"" + field + "\"", Suggestions.fix(field, fields));
      return;
    }
    diagnostics.error(
        at,
        "unknown var \"" + field + "\"",
        Suggestions.nearest(field, fields).isPresent()
            ? Suggestions.fix(field, fields)
            : "add it to vars in grainline.yml, or pass --var " + field + "=VALUE");
  }

  private void reportUnknown(
      String name, Location at, Scope scope, boolean isQuoted, Diagnostics diagnostics) {
    String head = Scope.head(name);
    String rest = name.equals(head) ? ".NAME" : name.substring(head.length());
    List<String> known = new ArrayList<>(scope.names().keySet());
    known.addAll(engines);
    known.add(VAR + rest);
    HOLES.forEach((word, kind) -> known.add(NAMED.contains(kind) ? word + rest : word));
    String fix = Suggestions.fix(name, known);
    if (known.contains(name + rest)) {
      fix = "write {{" + name + ".NAME}}";
    } else if (((Value.Fields) vars).fields().containsKey(head) && scope.call().isEmpty()) {
      fix = "write {{var." + name + "}}";
    } else if (isOmittedArgument(head, scope) && name.matches("\\w+")) {
      Scope.Invocation call = scope.call().orElseThrow();
      diagnostics.error(
          call.at(),
          "the macro \"" + call.name() + "\" needs the argument \"" + name + "\", used at " + at,
          "pass a value for " + name);
      return;
    } else if (!name.matches("[\\p{L}_][\\w. -]*")) {
      fix = isQuoted ? LITERAL_BRACES : "for literal braces, put a space between them: { {";
    } else if (isQuoted) {
      fix += "\n  " + LITERAL_BRACES;
    }
    diagnostics.error(
        at, "unknown name \"" + name.lines().findFirst().orElse("") + "\" in a template", fix);
  }
}

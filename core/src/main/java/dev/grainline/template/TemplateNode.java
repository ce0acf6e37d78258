package dev.grainline.template;

import dev.grainline.diagnostic.Location;
import java.util.List;

/** A piece of a parsed template. */
sealed interface TemplateNode {
  Location at();

  /** SQL between tags. */
  record Plain(String text, Location at) implements TemplateNode {}

  /**
   * {@code {{name}}}, or raw, {@code {{{name}}}}.
   *
   * @param isQuoted whether it stands inside a SQL string or quoted name
   */
  record Variable(String name, boolean isRaw, boolean isQuoted, Location at)
      implements TemplateNode {}

  /** {@code {{#name}}body{{/name}}}, or inverted, {@code {{^name}}body{{/name}}}. */
  record Block(String name, boolean isInverted, List<TemplateNode> body, Location at)
      implements TemplateNode {}

  /** {@code {{> macro name=text}}}. */
  record Call(
      String macro, List<Passed<List<TemplateNode>>> arguments, boolean isQuoted, Location at)
      implements TemplateNode {}

  /** An argument in brackets, {@code [a, b]}: its text, and the same as items. */
  record Listed(List<TemplateNode> text, List<List<TemplateNode>> items, Location at)
      implements TemplateNode {}

  /** What a call passes to a macro under one name. */
  record Passed<T>(String name, T value, Location at) {}
}

package dev.grainline.conformance;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyAttributes;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * A topic of the suite that every engine must pass. A subclass in this package, named {@code
 * TopicTest}, runs on DuckDB and, under {@code -Ptrino}, again on Trino.
 */
@AddLifecycleHook(value = Conformance.Tries.class, propagateTo = PropagationMode.ALL_DESCENDANTS)
@AddLifecycleHook(value = Sample.class, propagateTo = PropagationMode.ALL_DESCENDANTS)
@ExtendWith(Sample.class)
public abstract class Conformance {
  private final List<TestProject> projects = new ArrayList<>();

  /** A new project, which is removed after the test, or after a property's try. */
  protected final TestProject project() {
    return project(TestEngine.current());
  }

  /** A test that begins on DuckDB, whatever the engine of the run, is left to DuckDB's run. */
  protected final TestProject project(TestEngine engine) {
    assumeTrue(engine == TestEngine.current() || !projects.isEmpty(), "it runs on " + engine);
    TestProject project = new TestProject(engine);
    projects.add(project);
    return project;
  }

  /** Whether the engine of this run of the suite has a capability. */
  protected static boolean has(Capability capability) {
    return TestEngine.current().has(capability);
  }

  /** Skips the test on an engine that lacks a capability. */
  protected static void assume(Capability capability) {
    assumeTrue(has(capability), "the engine lacks " + capability);
  }

  /** See {@link Rows#row}. */
  protected static List<Object> row(Object... values) {
    return Rows.row(values);
  }

  /** A day of January 2024. */
  protected static String jan(int day) {
    return LocalDate.of(2024, 1, day).toString();
  }

  @AfterEach
  @AfterTry
  protected final void removeProjects() {
    projects.forEach(TestProject::close);
    projects.clear();
  }

  /** A try builds a project, so properties are seeded, short and not shrunk. */
  public static final class Tries implements AroundPropertyHook {
    private static final int BY_DEFAULT = 10;
    private static final int TIMES_FEWER_WHEN_SLOW = 10;

    @Override
    public PropertyExecutionResult aroundProperty(
        PropertyLifecycleContext context, PropertyExecutor property) {
      PropertyAttributes attributes = context.attributes();
      int tries = attributes.tries().orElse(BY_DEFAULT);
      attributes.setTries(
          has(Capability.QUICK_STATEMENTS) ? tries : Math.max(1, tries / TIMES_FEWER_WHEN_SLOW));
      attributes.setSeed(attributes.seed().orElse("1"));
      attributes.setShrinking(attributes.shrinking().orElse(ShrinkingMode.OFF));
      return property.execute();
    }
  }

  /** The SQL for an array's element, counted from 1. */
  protected static String nth(String array, int position) {
    return "("
        + TestEngine.current().adapter().dialect().element(array, Integer.toString(position))
        + ")";
  }
}

package dev.grainline.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.engine.Access;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Engine;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.Session;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A topic's tests, which share one throw-away warehouse. Each engine has a subclass of each. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class EngineSuite {
  protected Warehouse warehouse;
  protected Engine engine;
  protected Session session;
  protected Dialect sql;

  protected abstract Warehouse warehouse(Path directory);

  @BeforeAll
  void open(@TempDir Path directory) {
    warehouse = warehouse(directory);
    engine = warehouse.open(Access.Mode.SCRATCH);
    session = session();
    sql = engine.dialect();
  }

  @AfterAll
  void close() {
    session.close();
    engine.close();
  }

  protected Session session() {
    return engine.session("test", statement -> {});
  }

  protected Object value(String select) {
    return session.query(select).get(0).get(0);
  }

  /** The values of some expressions. */
  protected List<Object> values(String... expressions) {
    return session.query("SELECT " + String.join(",\n", expressions)).get(0).values();
  }

  protected static List<Object> list(Object... values) {
    return Arrays.asList(values);
  }

  /** Checks that the work fails with this fault, and gives the message. */
  protected static String failure(EngineException.Fault fault, Runnable work) {
    EngineException thrown =
        org.junit.jupiter.api.Assertions.assertThrows(EngineException.class, work::run);
    assertThat(thrown.fault()).as(thrown.getMessage()).isEqualTo(fault);
    assertThat(thrown.getMessage()).doesNotContain("Exception", "java.");
    return thrown.getMessage();
  }
}

package dev.grainline.spi;

import dev.grainline.config.Settings;
import java.io.IOException;

/**
 * A kind of message system, to whose topics models are exported. The message of an {@link
 * IOException} is shown to the user: its first line says what is wrong, and any others what to do.
 */
public interface Sink extends ConnectionType {
  /**
   * Delivers bodies of work, one at a time. A subscriber sees all of a body, once, or none of it.
   */
  interface Channel extends AutoCloseable {
    /**
     * Begins a body.
     *
     * @param number greater than that of the producer's earlier bodies, and the same when a body is
     *     sent again
     * @return false if it was delivered already, by a run that did not live to record it
     */
    boolean begin(String id, long number) throws IOException;

    /** Adds an event. Both its key and the event are JSON on one line. */
    void event(String key, String event) throws IOException;

    /** Adds the line that ends the body, and makes all of it visible. */
    void commit(String end) throws IOException;

    /** A body that is not committed is never seen. */
    @Override
    void close();
  }

  /**
   * Connects.
   *
   * @param producer is the same in every run that sends the same models; once a channel is open, no
   *     earlier one of that producer may commit
   */
  Channel open(Settings connection, String topic, String producer) throws IOException;
}

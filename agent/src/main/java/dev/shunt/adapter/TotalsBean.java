package dev.shunt.adapter;

import dev.shunt.core.shm.SharedMemoryLayer;
import dev.shunt.core.support.Log;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** Loaded only once the application, or a monitoring tool, has started JMX. */
final class TotalsBean implements AdapterMXBean {
  private final SharedMemoryLayer layer;

  private TotalsBean(SharedMemoryLayer layer) {
    this.layer = layer;
  }

  static void register(SharedMemoryLayer layer, Log log) {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .registerMBean(new TotalsBean(layer), new ObjectName("dev.shunt:type=Adapter"));
    } catch (JMException | RuntimeException refused) {
      log.log(Log.Level.DEBUG, "cannot register the JMX bean: " + refused);
    }
  }

  @Override
  public long getConnections() {
    return layer.totals().connections;
  }

  @Override
  public long getPairedConnections() {
    return layer.totals().pairedConnections;
  }

  @Override
  public long getSentRingBytes() {
    return layer.totals().sentRing;
  }

  @Override
  public long getSentTcpBytes() {
    return layer.totals().sentTcp;
  }

  @Override
  public long getReceivedRingBytes() {
    return layer.totals().receivedRing;
  }

  @Override
  public long getReceivedTcpBytes() {
    return layer.totals().receivedTcp;
  }

  @Override
  public long getSavedNanos() {
    return layer.totals().savedNanos;
  }

  @Override
  public long getSpinCpuNanos() {
    return layer.totals().spunNanos;
  }
}

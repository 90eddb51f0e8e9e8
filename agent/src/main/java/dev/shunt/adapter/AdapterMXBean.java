package dev.shunt.adapter;

/** This JVM's totals since it started, as {@code dev.shunt:type=Adapter}. */
public interface AdapterMXBean {
  long getConnections();

  long getPairedConnections();

  long getSentRingBytes();

  long getSentTcpBytes();

  long getReceivedRingBytes();

  long getReceivedTcpBytes();

  /** An estimate of the waiting that rings have saved. */
  long getSavedNanos();

  /** About how much processor time has gone into spinning. */
  long getSpinCpuNanos();
}

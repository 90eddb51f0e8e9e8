<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.shunt</groupId>
    <artifactId>shunt-applications</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>shunt-application-spark</artifactId>
  <description>A Spark job that shuffles between two executors.</description>

  <properties>
    <netty.version>4.2.13.Final</netty.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>4.3.0</version>
    </dependency>
    <dependency>
      <groupId>dev.shunt</groupId>
      <artifactId>shunt-benchmarks</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>

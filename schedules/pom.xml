<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.roundhouse</groupId>
    <artifactId>roundhouse-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>roundhouse-schedules</artifactId>
  <name>Roundhouse schedules</name>
  <description>Collective algorithms as data</description>

  <properties>
    <!-- The optimising compiler. The simulator runs long enough to gain from it. -->
    <tests.compilerTier>4</tests.compilerTier>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.roundhouse</groupId>
      <artifactId>roundhouse-config</artifactId>
    </dependency>
  </dependencies>
</project>

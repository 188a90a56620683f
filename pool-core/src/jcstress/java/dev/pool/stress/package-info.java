/**
 * Races for jcstress, which plays them on real processors under each of the JVM's compilers. They
 * can meet reorderings that the controlled schedules and Lincheck assume away.
 */
package dev.pool.stress;

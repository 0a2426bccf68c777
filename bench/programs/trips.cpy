       01  TRIP.
           05  id              PIC 9(13) COMP-3.
           05  started         PIC X(19).
           05  zone            PIC X(8).
           05  vehicle         PIC X(10).
           05  fare            PIC S9(4)V999 COMP-3.
           05  riders          PIC 9.
           05  memo            PIC X(33).
